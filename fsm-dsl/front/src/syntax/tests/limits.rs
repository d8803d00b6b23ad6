//! No text makes the parser panic, overflow its stack or take long.

use super::{EVERYTHING, parse, parse_cleanly};
use fsm_dsl::render::{Style, render_all};
use fsm_dsl_ir::diagnostic::Code;
use fsm_dsl_ir::limits::{EXPRESSION_DEPTH, FILE_BYTES, NESTING, SYNTAX_ERRORS};

/// Each way to nest, `depth` levels inside a machine and a state.
fn nests(depth: usize) -> Vec<String> {
    let nest = |before: &str, open: &str, middle: &str, close: &str| {
        let (open, close) = (open.repeat(depth), close.repeat(depth));
        format!("machine M {{ state A {{ {before} {open} {middle} {close} }} }}")
    };
    vec![
        nest("", "state S { ", "", "}"),
        nest("when", "(", "a", ")").replace("} }", "-> A } }"),
        nest("assume", "abs(", "a", ")"),
        nest("on e ->", "pick { 1: ", "A", "}"),
        nest("", "if a { ", "", "}").replacen("if a", "enter", 1),
        nest("enter { if a {}", "else if a {} ", "}", "").replacen("else if a {} ", "", 2),
    ]
}

fn chains(length: usize) -> [String; 2] {
    ["a + ", "!"].map(|link| format!("machine M {{ assume {}a }}", link.repeat(length)))
}

#[test]
fn text_at_the_limits_is_read_on_half_a_default_stack() {
    let read = || {
        for text in nests(NESTING - 2)
            .into_iter()
            .chain(chains(EXPRESSION_DEPTH))
        {
            parse_cleanly(&text);
        }
        parse_cleanly(&format!("machine M {{ assume {}a }}", "a && ".repeat(5000)));
    };
    let thread = std::thread::Builder::new().stack_size(1 << 20);
    thread.spawn(read).unwrap().join().unwrap();
}

#[test]
fn text_past_a_limit_gets_one_refusal() {
    let texts = [nests(NESTING - 1), nests(5000)].concat().into_iter();
    let texts = texts
        .chain(chains(EXPRESSION_DEPTH + 1))
        .chain(chains(5000));
    for text in texts.chain([" ".repeat(FILE_BYTES + 1)]) {
        let codes: Vec<_> = parse(&text).1.iter().map(|error| error.code).collect();
        assert_eq!(codes, [Code::Limit], "{text:.80}");
    }
}

#[test]
fn errors_stop_at_their_limit() {
    let (_, errors, _) = parse(&"what\n".repeat(1000));
    assert_eq!(errors.len(), SYNTAX_ERRORS + 1);
    assert_eq!(errors[SYNTAX_ERRORS].code, Code::Limit);
}

#[test]
fn a_file_cut_off_anywhere_has_at_most_two_errors() {
    for (end, _) in EVERYTHING.char_indices() {
        let (_, errors, _) = parse(&EVERYTHING[..end]);
        assert!(errors.len() <= 2, "{}\n{errors:#?}", &EVERYTHING[..end]);
    }
}

#[test]
fn mangled_text_gives_errors_that_can_be_shown() {
    let pieces: Vec<&str> = EVERYTHING.split_inclusive([' ', '(', '\n']).collect();
    let noise = [
        "{",
        "}",
        "(",
        ")",
        "\n",
        "\n}",
        "\"",
        "'",
        "“",
        "#",
        "#[",
        "/*",
        "r#",
        "\\",
        "é",
        "\0",
        "1e",
        ".",
        "type T = <",
        "\u{a0}",
        "=>",
        ";",
        " and ",
        "elif ",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..600 {
        let mut pieces = pieces.clone();
        for _ in 0..random.usize(1..8) {
            let at = random.usize(..pieces.len());
            pieces[at] = match random.u8(..3) {
                0 => "",
                1 => pieces[random.usize(..pieces.len())],
                _ => random.choice(noise).unwrap(),
            };
        }
        let (_, errors, sources) = parse(&pieces.concat());
        let shown = render_all(&errors, &sources, Style::Plain);
        assert_eq!(shown.is_empty(), errors.is_empty());
    }
}
