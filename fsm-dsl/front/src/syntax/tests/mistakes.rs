//! One mistake gives one error, and costs little of the tree.

use super::{members, parse};
use crate::syntax::tree::{ItemKind, MemberKind, TargetKind};
use fsm_dsl::render::{Style, render_all};

/// The error for each text, which must have just one, and none after any fix that it offers.
fn errors_of(texts: impl IntoIterator<Item = String>) -> String {
    let mut shown = Vec::new();
    for text in texts {
        let (_, errors, sources) = parse(&text);
        shown.push(render_all(&errors, &sources, Style::Plain));
        assert_eq!(errors.len(), 1, "{text}\n{}", shown.last().unwrap());
        if let Some(fix) = &errors[0].fix {
            let mut fixed = text;
            for (span, new) in fix.edits.iter().rev() {
                fixed.replace_range(span.range(), new);
            }
            assert_eq!(parse(&fixed).1, [], "{fixed}");
        }
    }
    shown.concat()
}

/// Each line is put in a state, between two good rules that must survive it.
fn errors_in_a_state(lines: &[&str]) -> String {
    errors_of(lines.iter().map(|line| {
        let text = format!(
            "machine M {{\n    state A {{\n        on a -> A\n        {line}\n        \
             when z -> Z\n    }}\n    state Z {{}}\n}}\n"
        );
        let states = members(parse(&text).0);
        let [MemberKind::Node(state), MemberKind::Node(_)] = &states[..] else {
            panic!("{line}: {states:#?}");
        };
        let last = &state.body.members.last().unwrap();
        assert_eq!(&text[last.span.range()], "when z -> Z", "{line}");
        text
    }))
}

#[test]
fn habits_from_other_languages() {
    insta::assert_snapshot!(errors_in_a_state(&[
        "when a and b -> A",
        "when a or !b -> A",
        "when not a -> A",
        "when not(a) -> A",
        "when a & b -> A",
        "when hp = 0 -> A",
        "when hp === 0 -> A",
        "when hp => 0 -> A",
        "when hp ≤ 0 -> A",
        "when a => A",
        "when 1 < d < 5 -> A",
        "when d < 1,5 -> A",
        "when d < .5 -> A",
        "when d < 1.5f -> A",
        "when player.near -> A",
        "when a\u{a0}-> A",
        "after 2 s -> A",
        "after 2sec -> A",
        "after 1s..=2s -> A",
        "# two lines\n        # of comment",
        "enter { hits++ }",
        "enter { hits *= 2 }",
        "enter { if a {} elif b {} }",
        "enter { fire(power: 2) }",
        "if a -> A",
        "on hit [hp > 0] -> A",
        "enter { go_to([1.0, 2.0]) }",
        "on hit(amount: i32) -> A",
        "entry { fire() }",
        "play a, when b -> A",
    ]));
}

#[test]
fn half_typed_members() {
    insta::assert_snapshot!(errors_in_a_state(&[
        "on",
        "on hit ->",
        "on hit if",
        "when",
        "when a",
        "when a && -> A",
        "when (a -> A",
        "when a for -> A",
        "after -> A",
        "else { fire() }",
        "on hit -> pick { 1: A 2: B }",
        "on hit -> pick { A }",
        "on hit -> pick {}",
        "on hit -> resume",
        "play",
        "with speed",
        "with a = 1,",
        "enter",
        "enter { fire(1 2) }",
        "enter {\n            hits =\n            shots = 1\n        }",
        "input",
        "input distance",
        "input distance f32",
        "param speed: f32",
        "let near: bool = a",
        "latch close = a",
        "event hit(amount)",
        "type T =",
        "enum E { A B }",
        "assert a",
        "state",
        "state { on a -> A }",
        "state B",
        "initial B {}",
        "choice C { when a }",
        "#[derive(Debug)]",
    ]));
}

#[test]
fn misplaced_and_misspelt_words() {
    insta::assert_snapshot!(errors_in_a_state(&[
        "wen a -> A",
        "stat B { on a -> A }",
        "when a b\n            && c -> A",
        "fire()",
        "enter { when a -> A }",
        "enter { fire }",
        "input list: Vec<f32>",
        "input if: bool",
        "state stay {}",
        "final region R {}",
        "extend override state B {}",
        "state B { #[allow(unused)] }",
        "#[thorough] assume true",
        "#[thorough(yes)] assert never false",
        "assume a < 2147483648",
        "assume a < 1e39",
        "after -1s -> A",
        "after 1e30h -> A",
        "after 3frames -> A",
        "assume a < 0x",
    ]));
}

#[test]
fn whole_files() {
    let texts = [
        "machine M {\n    state A {\n        on a -> B\n    state B {}\n}\n",
        "machine M {\n    state A { on a -> B\n    state B {}\n}\n",
        "machine M {\n    state A\n        on a -> B\n    }\n    state B {}\n}\n",
        "machine M {\n    state A on a -> B }\n    state B {}\n}\n",
        "machine M {\n    state A {}}\n    state B {}\n}\n",
        "machine M {\n    state A {}\n\ntest \"t\" for M {}\n",
        "machine M { state A { when",
        "machine M {\n    /* state A {}\n}\n",
        "machine M : Base { state A {} }",
        "state A {}",
        "import base.fsm",
        "import 'base.fsm'",
        "import \"enemies\\base.fsm\"",
        "test “it works” for M {}",
        "test \"one for M {\n    tick\n}\ntest \"two\" for M {}\n",
        "test \"t\" { tick }",
        "test \"t\" for M {\n    tick\n    expcet a\n}",
        "test \"t\" for M { expect not in(A) }",
        "test \"t\" for M { expect called fire 3 }",
        "test \"t\" for M { seed 1.5 }",
    ];
    insta::assert_snapshot!(errors_of(texts.map(str::to_owned)));
}

#[test]
fn several_mistakes_are_all_reported() {
    let members = [
        "input a bool",
        "state A { when -> B }",
        "state B { on hit A }",
        "enter { fire(1 }",
        "let b = a and a",
    ];
    for separator in ["\n", " "] {
        let (_, errors, _) = parse(&format!("machine M {{ {} }}", members.join(separator)));
        assert_eq!(errors.len(), members.len(), "{errors:#?}");
    }
    assert_eq!(parse("machine M {\n wen a -> A\n wen b -> B\n}").1.len(), 2);
}

#[test]
fn the_tree_says_what_was_lost() {
    let text = "machine M {\n stat Idle { state Inner {} }\n when a ->\n}\nmachine Good {}";
    let (file, ..) = parse(text);
    assert!(file.lost_words.contains("Idle") && file.lost_words.contains("Inner"));
    assert!(file.items[0].has_errors && !file.items[1].has_errors);
    let Some(MemberKind::Rule(rule)) = members(file).pop() else {
        panic!();
    };
    assert!(matches!(rule.target.unwrap().kind, TargetKind::Error));
    assert!(matches!(
        parse("import").0.items[0].kind,
        ItemKind::LostImport
    ));
}

#[test]
fn all_the_odd_spaces_of_a_file_are_one_mistake() {
    let spaces = [
        "\u{a0}", "\u{2003}", "\u{202f}", "\u{3000}", "\u{200b}", "\u{feff}",
    ];
    for space in spaces {
        // Web pages keep an indent by making every other space a non-breaking one.
        for pair in [space.repeat(2), format!("{space} ")] {
            errors_of([super::EVERYTHING.replace("  ", &pair)]);
        }
    }
    let text = "machine M {\n\u{a0}\u{a0}state A {}\n\u{a0} state\u{2009}B {}\n}\n";
    insta::assert_snapshot!(errors_of([text.to_owned()]));
}

#[test]
fn an_indent_of_odd_spaces_still_shows_where_a_brace_is_missing() {
    let text = "machine M {\n  state A {\n    play a\n  state B {}\n}\n";
    let place = |text: &str| {
        let (_, errors, sources) = parse(text);
        let mut errors = errors.iter().filter(|it| !it.title.contains("invisible"));
        errors
            .next()
            .map(|it| sources.position(it.primary.span))
            .unwrap()
    };
    assert_eq!(place(&text.replace("  ", "\u{a0} ")), place(text));
}
