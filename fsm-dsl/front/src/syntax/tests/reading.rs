//! Correct text gives the right tree.

use super::{EVERYTHING, members, parse_cleanly};
use crate::syntax::parse_script;
use crate::syntax::tree::{CommandKind, Expr, ExprKind, ItemKind, MemberKind, StmtKind};
use fsm_dsl_ir::source::Sources;

fn member(text: &str) -> MemberKind {
    members(parse_cleanly(&format!("machine M {{ {text} }}"))).remove(0)
}

/// An expression with its structure written out.
fn read(text: &str) -> String {
    fn show(expr: &Expr) -> String {
        let all = |exprs: &[Expr]| exprs.iter().map(show).collect::<Vec<_>>().join(" ");
        match &expr.kind {
            ExprKind::Name(name) => name.text.clone(),
            ExprKind::Variant(ty, variant) => format!("{}::{}", ty.text, variant.text),
            ExprKind::Call(call) => format!("{}({})", call.name.text, all(&call.arguments)),
            ExprKind::Unary(op, operand) => format!("{op:?}({})", show(operand)),
            ExprKind::All(operands) => format!("All({})", all(operands)),
            ExprKind::Any(operands) => format!("Any({})", all(operands)),
            ExprKind::Binary(op, _, operands) => format!("{op:?}({})", all(&operands[..])),
            literal => format!("{literal:?}"),
        }
    }
    match member(&format!("let x = {text}")) {
        MemberKind::Let(_, expr) => show(&expr),
        other => panic!("{other:?}"),
    }
}

#[test]
fn operators_bind_as_in_rust() {
    for (text, tree) in [
        ("a || b && c || d", "Any(a All(b c) d)"),
        ("(a && b) && c && d", "All(All(a b) c d)"),
        (
            "a - b - c * d % e",
            "Subtract(Subtract(a b) Remainder(Multiply(c d) e))",
        ),
        ("!a == -b / c", "Equal(Not(a) Divide(Negate(b) c))"),
        (
            "a + b <= c && d != E::F",
            "All(LessOrEqual(Add(a b) c) NotEqual(d E::F))",
        ),
        ("a<-1", "Less(a Int(-1))"),
        ("min(a, b,) >= in(S)", "GreaterOrEqual(min(a b) in(S))"),
    ] {
        assert_eq!(read(text), tree, "{text}");
    }
}

#[test]
fn numbers_follow_rust_and_durations_are_exact() {
    for (text, value) in [
        ("1_000", "Int(1000)"),
        ("0xfe", "Int(254)"),
        ("0b101i32", "Int(5)"),
        ("-2147483648", "Int(-2147483648)"),
        ("2.", "Float(2.0)"),
        ("2f32", "Float(2.0)"),
        ("1.5e-3", "Float(0.0015)"),
        ("250ms", "Duration(250000)"),
        ("0.07s", "Duration(70000)"),
        ("0.0001ms", "Duration(1)"),
        ("1e-400s", "Duration(1)"),
        ("0.0s", "Duration(0)"),
        ("1e3ms", "Duration(1000000)"),
        ("1.5min", "Duration(90000000)"),
        ("1h", "Duration(3600000000)"),
        (
            "1.000000000000000000000000000000000000000001s",
            "Duration(1000001)",
        ),
    ] {
        assert_eq!(read(text), value, "{text}");
    }
}

#[test]
fn keywords_are_names_wherever_the_grammar_allows() {
    use crate::syntax::words::{COMMANDS, ITEMS, TARGETS, member_starts};
    let others = [
        "start",
        "move",
        "done_eating",
        "for",
        "until",
        "raise",
        "and",
        "größe",
        "r#if",
    ];
    let listed = [ITEMS, COMMANDS, TARGETS, &others].concat();
    for word in member_starts().chain(listed).filter(|&word| word != "else") {
        let text = format!(
            "var {word}: i32  event {word}({word}: i32)
             on {word}({word}) if {word} > 0 {{ {word}({word})  x = {word}  {word} = 1 }}
             when\n{word} for\n{word} -> S  play {word}"
        );
        let members = members(parse_cleanly(&format!("machine M {{ {text} }}")));
        assert_eq!(members.len(), 5, "{word}");
    }
}

#[test]
fn line_breaks_mean_nothing() {
    let without_comments = EVERYTHING
        .replace("// Why not.", "")
        .replace("/// Where it looks.", "");
    let one_line = without_comments.replace('\n', " ");
    assert_eq!(
        format!("{:?}", parse_cleanly(&one_line)),
        format!("{:?}", parse_cleanly(&without_comments))
    );
}

#[test]
fn docs_and_allows_reach_their_item() {
    let file = parse_cleanly(
        "/// One.\n// No.\n#[allow(a, b)]\n///  Two.\n//// No.\n# [doc = \" Three.\"]
         /** Four.\n * Five. */ # [allow (c)] machine M {}",
    );
    let attributes = &file.items[0].attributes;
    assert_eq!(attributes.doc, "One.\n Two.\nThree.\nFour.\nFive.");
    let allowed: Vec<_> = attributes.allowed.iter().map(|name| &name.text).collect();
    assert_eq!(allowed, ["a", "b", "c"]);
    assert_eq!(file.comments.len(), 6);
}

#[test]
fn a_rust_type_ends_where_its_shape_does() {
    for rust in [
        "Option<Option<a::B>>",
        "::glam::Vec3",
        "(u8, [f32; 3])",
        "&'static str",
        "&'static [u8]",
        "*const u8",
        "fn(i32) -> bool",
        "<T as Tr>::Out",
        "Id::<u8>",
    ] {
        let spread = rust.replace('<', " < /* why */ ").replace(", ", ",");
        let file = parse_cleanly(&format!("type T = {spread} machine M {{}}"));
        let ItemKind::HostType(host) = &file.items[0].kind else {
            panic!("{file:?}");
        };
        assert_eq!(host.rust.as_ref().unwrap().value, rust);
    }
}

#[test]
fn strings_follow_rust() {
    for (literal, value) in [(r#""a\"\u{e9}""#, "a\"é"), (r##"r#"a\"b"#"##, "a\\\"b")] {
        let file = parse_cleanly(&format!("import {literal}"));
        assert!(matches!(&file.items[0].kind, ItemKind::Import(path) if path.value == value));
    }
}

#[test]
fn else_if_nests() {
    let MemberKind::Hook(_, block) = member("enter { if a {} else if b {} else { c() } }") else {
        panic!();
    };
    let StmtKind::If(_, _, Some(rest)) = &block.stmts[0].kind else {
        panic!("{block:?}");
    };
    let StmtKind::If(_, _, Some(last)) = &rest.stmts[0].kind else {
        panic!("{rest:?}");
    };
    assert!(matches!(last.stmts[0].kind, StmtKind::Call(_)));
}

#[test]
fn a_bare_tick_leaves_the_next_command_alone() {
    let mut sources = Sources::default();
    let file = sources.add("script", "tick tick 1s tick expect (a); send bash");
    let (script, errors) = parse_script(&sources, file);
    assert_eq!(errors, []);
    let kinds: Vec<_> = script.commands.into_iter().map(|it| it.kind).collect();
    assert!(matches!(
        kinds[..],
        [
            CommandKind::Tick(None),
            CommandKind::Tick(Some(_)),
            CommandKind::Tick(None),
            CommandKind::Expect(_),
            CommandKind::Send(_)
        ]
    ));
}
