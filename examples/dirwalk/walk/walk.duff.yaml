imports: [io/fs, path]
declarations: |
  // An Entry is a file or a directory.
  type Entry struct {
      Path  string
      IsDir bool
  }

  // list copies what the walk needs out of each fs.DirEntry, which cannot be saved.
  func list(fsys fs.FS, dir string) ([]Entry, error) {
      found, err := fs.ReadDir(fsys, dir)
      entries := make([]Entry, len(found))
      for i, entry := range found {
          entries[i] = Entry{path.Join(dir, entry.Name()), entry.IsDir()}
      }
      return entries, err
  }

generators:
  - name: Tree
    doc: Tree yields everything below dir, in the order of fs.WalkDir.
    params: (fsys fs.FS, dir string)
    env: [fsys]
    yields: Entry
    returns: error
    body: |
      entries, err := list(fsys, dir)
      if err != nil {
          return err
      }
      for _, entry := range entries {
          yield(entry)
          if entry.IsDir {
              // A failure below is not dropped: it fails this level too.
              yieldFrom(NewTree(fsys, entry.Path))
          }
      }
      return nil
