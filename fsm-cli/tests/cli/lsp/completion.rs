//! Completion, mostly in text that does not parse.

use fsm_dsl::source::Sources;
use fsm_dsl::syntax::assist::{TokenRole, roles};

use super::SQUAD;
use super::editor::Editor;
use crate::sandbox::repository;

const TEMPLATE: &str = "\
enum Side { Left, Right }
machine M {
    type Prey = u32
    input near: bool
    var side: Side
    param speed: f32 = 1.0
    let two = 2
    cooldown shot = 1s
    event hit(amount: i32, from: Side)
    action fire()
    TOP
    region Body {
        state Calm { loop idle }
        state Busy {
            play swing
            STATE
            when near -> Calm
        }
        final state Dead { FINAL }
        choice Decide { else -> Calm }
    }
    region Mind { state Dull {} }
}
test \"t\" for M {
    TEST
}
FILE
";

/// The labels at the `^` of `text`, in the order shown.
pub fn offers(editor: &mut Editor, name: &str, text: &str) -> String {
    editor.write(name, &text.replace('^', ""));
    let found = editor.ask("completion", name, text);
    let mut items = found.as_array().cloned().unwrap_or_default();
    items.sort_by_key(|item| item["sortText"].to_string());
    let labels = items.iter().map(|item| item["label"].as_str().unwrap());
    Vec::from_iter(labels).join(" ")
}

#[test]
fn just_what_is_legal_is_offered() {
    let places: [(&str, &[&str]); 5] = [
        (
            "FILE",
            &[
                "^",
                "abstract ^",
                "machine ^",
                "machine N ^",
                "machine N extends ^",
                "test \"é\" for ^",
            ],
        ),
        (
            "TOP",
            &[
                "^",
                "input a: ^",
                "event e(a: ^)",
                "latch l = near ^",
                "let a = ^",
                "param p: i32 = ^",
                "assert ^",
                "assert can_reach ^",
                "#[^]",
                "#[allow(^)]",
                "// wh^",
                "/* é😀 */ on ^",
            ],
        ),
        (
            "STATE",
            &[
                "^",
                "wh^",
                "initial ^",
                "when ^",
                "when near && n^",
                "when near ^",
                "when near -> ^",
                "when near ->\n^",
                "when in(^",
                "when ready(^)",
                "when side == Side::^",
                "after 1^",
                "after 1s ^",
                "on ^",
                "on hit(^",
                "on hit(a, ^)",
                "on hit ^",
                "on hit(a, _) if ^",
                "on hit -> B^u",
                "on hit -> resume ^",
                "on hit -> pick { 1: ^ }",
                "on hit(a, b) -> Calm { side = ^",
                "with ^",
                "with speed = ^",
                "loop ^",
                "enter { ^ }",
                "enter { start(^) }",
                "enter { raise ^ }",
                "enter { if near {} ^ }",
                "choice C { ^ }",
                "choice C { when near -> ^",
            ],
        ),
        ("FINAL", &["^"]),
        (
            "TEST",
            &[
                "^",
                "repeat 2 { tick ^ }",
                "repeat 2 { send ^ }",
                "given ^",
                "given in(^)",
                "given rising(^)",
                "given remaining(^)",
                "set ^",
                "set near = true, ^",
                "send ^",
                "send anim_end(^)",
                "expect ^",
                "expect not ^",
                "expect called ^",
                "expect called fire 2 ^",
                "expect played ^",
            ],
        ),
    ];
    let mut editor = Editor::with(&[]);
    let mut table = String::new();
    for (slot, lines) in places {
        table += &format!("{slot}\n");
        for line in lines {
            let text = TEMPLATE.replace(slot, line);
            let text = places
                .iter()
                .fold(text, |text, (other, _)| text.replace(other, ""));
            let row = format!(
                "  {:36} {}",
                line.escape_debug().to_string(),
                offers(&mut editor, "a.fsm", &text)
            );
            table += &format!("{}\n", row.trim_end());
        }
    }
    insta::assert_snapshot!(table);
}

#[test]
fn an_heir_is_offered_what_it_inherits() {
    let mut editor = Editor::with(&SQUAD);
    let head = "import \"lib/base.fsm\"\nmachine A extends Base {\n    state Recover {}\n    ";
    let mut after_head = |rest| offers(&mut editor, "new.fsm", &format!("{head}{rest}"));
    assert_eq!(after_head("extend state ^"), "Idle Attack");
    assert_eq!(
        after_head("extend state Idle {\n        when distance > 1 -> ^"),
        "Attack Recover stay resume pick best"
    );
    assert!(after_head("^").contains("extend override"));
    after_head("when dis^");
    let first = &editor.ask("completion", "new.fsm", "when dis^")[0];
    assert_eq!(first["detail"], "input distance: f32");
    assert_eq!(first["documentation"]["value"], "How far the player is.");
}

#[test]
fn an_import_is_offered_files_and_folders() {
    let mut editor = Editor::with(&SQUAD);
    let top = offers(&mut editor, "archer.fsm", "import \"^\"");
    assert_eq!(top, "far away/ lib/ stranger.fsm");
    assert_eq!(
        offers(&mut editor, "archer.fsm", "import \"lib/b^"),
        "base.fsm"
    );
}

/// The other way round: nothing that is legal is left out.
#[test]
fn each_word_of_the_reference_enemies_is_offered_where_it_stands() {
    let stride = fsm_random::sample_size(37, 1);
    let mut editor = Editor::with(&[]);
    let mut words = Vec::new();
    for entry in repository("examples/enemies").read_dir().unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_str().unwrap().to_owned();
        editor.sandbox.write(&name, std::fs::read(&path).unwrap());
        let mut sources = Sources::default();
        let file = sources.add(&name, &editor.text(&name));
        for (span, role) in roles(&sources, file) {
            use TokenRole::{Clip, Comment, Field, NewName, Number, RustType, Text};
            // These are, or may be, made up on the spot.
            if !matches!(
                role,
                Comment | Number | Text | RustType | NewName | Field | Clip
            ) && !sources.text(span).starts_with('_')
            {
                let before = &sources[file].text[..span.start];
                words.push((
                    name.clone(),
                    format!("{before}^"),
                    sources.text(span).to_owned(),
                ));
            }
        }
    }
    words.sort();
    // An abstract machine may name what only its heirs define.
    words.retain(|(name, _, word)| !(name == "platformer.fsm" && word == "Recover"));
    assert!(words.len() > 1000);
    let mut missing = Vec::new();
    for (name, mark, word) in words.iter().step_by(stride) {
        let offers = editor.ask("completion", name, mark);
        let mut offers = offers.as_array().unwrap().iter();
        if !offers.any(|it| it["label"] == *word) {
            let line = mark.lines().last().unwrap().trim_start();
            missing.push(format!("{name}: {line}{word}"));
        }
    }
    assert!(missing.is_empty(), "{missing:#?}");
}
