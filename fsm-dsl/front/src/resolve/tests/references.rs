//! What an editor learns about names.

use super::accepted;
use fsm_dsl::Compilation;

/// The text with brackets around all that must change with the name at a byte offset.
fn renamed_with(compilation: &Compilation, at: usize) -> String {
    let (file, references) = (compilation.roots[0], &compilation.unit.references);
    let mut text = compilation.sources[file].text.clone();
    let name = references.at(file, at)[0].span;
    for span in references.occurrences(name).iter().rev() {
        text.insert(span.end, ']');
        text.insert(span.start, '[');
    }
    text
}

#[test]
fn a_name_is_linked_to_all_of_its_kind_and_nothing_else() {
    for marked in [
        "machine A { let [x] = 1  let y = [x] } machine B extends A { let [x] = 2 } machine C { let x = 3 }",
        "machine A { param [x]: i32 = 1 } machine B extends A { param [x]: i32 = 2  with [x] = 3 }",
        "abstract machine A { else -> [x] } machine B extends A { state [x] {} } machine C extends A { choice [x] { else -> stay } }",
        "machine A { state [x] {} } machine B extends A { extend state [x] {} } machine C extends B { override state [x] {} }",
        "machine A { event [x]  action x()  play x  on [x] { x() } } test \"t\" for A { send [x]  expect called x }",
        "machine A { event e(n: i32)  on e([x]) if [x] > 0 {}  on e(x) if x > 0 {} }",
        "enum [x] { x } machine A { var v: [x] = [x]::x }",
        "enum E { [x] } machine A { var x: E = E::[x] }",
        "machine [x] {} machine B extends [x] {} test \"t\" for [x] {}",
        "machine A { play [x]  state S { play [x] } } test \"t\" for A { send anim_end([x]) }",
    ] {
        let compilation = accepted(&marked.replace(['[', ']'], ""));
        assert_eq!(
            renamed_with(&compilation, marked.find('[').unwrap()),
            marked
        );
    }
}
