mod formatting;
mod limits;
mod mistakes;
mod reading;
mod slips;

use super::parse_file;
use super::tree::{File, ItemKind, MemberKind};
use fsm_dsl_ir::diagnostic::Diagnostic;
use fsm_dsl_ir::source::Sources;

/// A file with every construct, in the formatter's style.
const EVERYTHING: &str = include_str!("everything.fsm");

fn parse(text: &str) -> (File, Vec<Diagnostic>, Sources) {
    let mut sources = Sources::default();
    let file = sources.add("a.fsm", text);
    let (tree, errors) = parse_file(&sources, file);
    (tree, errors, sources)
}

fn parse_cleanly(text: &str) -> File {
    let (tree, errors, _) = parse(text);
    assert!(errors.is_empty(), "{text}\n{errors:#?}");
    tree
}

/// The members of a file's first machine.
fn members(file: File) -> Vec<MemberKind> {
    let machine = file.items.into_iter().find_map(|item| match item.kind {
        ItemKind::Machine(machine) => Some(machine),
        _ => None,
    });
    let members = machine.unwrap().body.members.into_iter();
    members.map(|member| member.kind).collect()
}
