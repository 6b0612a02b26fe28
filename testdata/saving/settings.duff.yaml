package: saving
imports: [re regexp]
declarations: |
  type NPC struct {
      Name string
      HP   int
  }

  type World struct{ NPCs map[string]*NPC }

  func (w *World) Find(name string) (*NPC, error) {
      if npc := w.NPCs[name]; npc != nil {
          return npc, nil
      }
      return nil, fmt.Errorf("%s: %w", name, fs.ErrNotExist)
  }

  type Session struct {
      User string
      wake chan int
  }

  type Shape struct{ Sides int }

  type Step struct{ Kind string }

  var Outage = errors.New("outage")

  func double(n int) int { return 2 * n }

  func steps(list ...Step) *Each[Step] { return NewEach(list) }

codecs:
  - {type: '*NPC', as: string, save: v.Name, load: world.Find(v)}

generators:
  - name: Hunt
    params: (world *World, name string)
    env: [world]
    state: |
      Nobody *NPC
      Boxed any
      Hits map[*NPC]int
    yields: int
    body: |
      target := world.NPCs[name]
      Boxed, Hits = target, map[*NPC]int{}
      for {
          target.HP--
          Hits[target]++
          yield(target.HP)
      }

  - name: Party
    params: (home, away *World)
    env: [home, away]
    yields: int
    body: yieldFrom(NewHunt(away, "orc"))

  - name: Grep
    params: (pattern *re.Regexp, words *list.List)
    codecs:
      - type: '*re.Regexp'
        as: string
        save: v.String()
        load: re.Compile(v)
      - type: '*list.List'
        as: '[]string'
        save: |
          func() (all []string) {
              for e := v.Front(); e != nil; e = e.Next() {
                  all = append(all, e.Value.(string))
              }
              return all
          }()
        load: |
          func() *list.List {
              l := list.New()
              for _, word := range v {
                  l.PushBack(word)
              }
              return l
          }()
    yields: string
    body: |
      for words.Len() > 0 {
          if word := words.Remove(words.Front()).(string); pattern.MatchString(word) {
              yield(word)
          }
      }

  - name: Cached
    state: |
      Done chan int = make(chan int)
      S *Session = &Session{"ann", make(chan int)}
    transient: [Done, scratch, log, Session.wake]
    yields: int
    body: |
      var scratch []int
      var log strings.Builder
      for kept := 100; ; kept += 100 {
          scratch = append(scratch, 1)
          log.WriteString("0123456789")
          yield(kept + len(scratch) + log.Len())
      }

  - name: Delegating
    yields: int
    body: yieldFrom(NewCached())

  - name: Aliasing
    transient: [n]
    yields: int
    body: |
      n := 1
      p := &n
      yield(*p)
      yield(*p + n)

  - name: Clashing
    params: (s *Session)
    codecs: [{type: Session, as: string, save: v.User, load: 'Session{User: v}'}]
    yields: int
    body: |
      for n := range CachedSeq() {
          yield(n + len(s.User))
      }

  - name: Holder
    state: |
      Value any
      Err error
      F func(int) int
    register: [Shape, '[]Shape', Outage, double, sql.ErrNoRows]
    body: yield(struct{}{})

  - name: Copier
    params: (shapes []Shape)
    env: [shapes]
    copy: [Shape]
    yields: int
    body: |
      first := &shapes[0]
      for {
          first.Sides++
          yield(first.Sides)
      }

  - name: Each[T any]
    params: (items []T)
    register: [Shape]
    yields: T
    body: |
      for _, item := range items {
          yield(item)
      }

  - name: Rotate[T any]
    params: (items []T)
    yields: T
    body: |
      at := 0
      moves := []func() T{
          func() T { at++; return items[at%len(items)] },
          func() T { at += 2; return items[at%len(items)] },
      }
      for i := 0; ; i++ {
          yield(moves[i%2]())
      }
