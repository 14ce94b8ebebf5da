//! What the paths on a command line select.

use super::Layout;

#[test]
fn a_named_solver_selects_its_own_problem() {
    let layout = Layout::new("data/a/1.in data/b/1.in js/a.py=py js/b.py=py");
    for paths in ["js/a.py", "data/a"] {
        assert_eq!(layout.found(paths), "a(js/a.py | a/1)", "{paths}");
    }
    let layout = Layout::new("a.c b.c c.c input.txt d/m.c d/1.in");
    assert_eq!(layout.found("b.c"), ".(b.c | input.txt)");
}

#[test]
fn paths_select_without_changing_names() {
    let layout = Layout::new("a/m.c a/n.c a/tests/1.in a/tests/big/2.in b/m.c b/1.in class/x.c");
    for (paths, expected) in [
        ("b", "b(m.c | 1)"),
        ("a/n.c", "a(n.c | 1 big/2)"),
        ("a/tests/big", "a(m.c n.c | big/2)"),
        ("a/tests/1.in", "a(m.c n.c | 1)"),
        ("class b", "b(x.c | 1)"),
        ("a/m.c b/m.c b", "b(a/m.c b/m.c | 1)"),
    ] {
        assert_eq!(layout.found(paths), expected, "{paths}");
    }
}
