imports:
  - io/fs
  - github.com/duffgen/duffgen/examples/dirwalk/walk

generators:
  - name: Diff
    doc: Diff yields the changes from one tree to another, in the order of a walk.
    params: (before, after fs.FS)
    env: [before, after]
    yields: Change
    returns: error
    body: |
      // Both walks are saved with this generator, each bound to its own file system.
      left, right := walk.NewTree(before, "."), walk.NewTree(after, ".")
      l, leftErr := next(left)
      r, rightErr := next(right)
      for leftErr == nil && rightErr == nil && (l != nil || r != nil) {
          switch order := compare(l, r); {
          case order < 0:
              yield(Change{Removed, l.Path})
              l, leftErr = next(left)
          case order > 0:
              yield(Change{Added, r.Path})
              r, rightErr = next(right)
          default:
              same, err := sameContent(before, after, *l, *r)
              if err != nil {
                  return err
              }
              if !same {
                  yield(Change{Modified, l.Path})
              }
              l, leftErr = next(left)
              r, rightErr = next(right)
          }
      }
      return errors.Join(leftErr, rightErr)
