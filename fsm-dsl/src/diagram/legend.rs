//! What the names in the guards stand for.

use super::{Definition, statements};
use fsm_dsl_ir::model::{Decl, Machine, NodeId, Phrase};
use fsm_dsl_ir::source::Sources;

/// The latches, lets, cooldowns and params of a machine, and each `fn`. A state has its own values in its box.
pub fn legend(machine: &Machine, sources: &Sources) -> Vec<Definition> {
    let mut rows = Vec::<Definition>::new();
    let mut define = |keyword, decl: &Decl, rest: String| {
        let joint = if keyword == "fn" { "" } else { " = " };
        let text = format!("{}{joint}{rest}", decl.name);
        let is_inherited = decl.origin.inherited_from.is_some();
        match rows.last_mut() {
            Some(row)
                if [keyword, row.keyword] == ["param"; 2] && row.is_inherited == is_inherited =>
            {
                row.text += &format!(", {text}");
            }
            _ => rows.push(Definition {
                keyword,
                text,
                is_inherited,
            }),
        }
    };
    let phrase = |phrase: &Phrase| {
        let condition = sources.one_line(phrase.condition.span);
        match &phrase.lasting {
            Some(lasting) => format!("{condition} for {}", sources.one_line(lasting.span)),
            None => condition,
        }
    };
    for latch in &machine.latches {
        let value = format!("{} until {}", phrase(&latch.on), phrase(&latch.off));
        define("latch", &latch.decl, value);
    }
    for named in machine.lets.iter().filter(|it| it.owner == NodeId::ROOT) {
        define("let", &named.decl, sources.one_line(named.value.span));
    }
    for cooldown in &machine.cooldowns {
        let duration = sources.one_line(cooldown.duration.span);
        define("cooldown", &cooldown.decl, duration);
    }
    for param in machine.params.iter().filter(|it| it.owner == NodeId::ROOT) {
        define("param", &param.decl, machine.types.show(param.value));
    }
    for routine in &machine.routines {
        if let Some(parameters) = &routine.parameters {
            let names = Vec::from_iter(parameters.iter().map(|it| &*it.decl.name)).join(", ");
            let body = statements(sources, &routine.body).join("; ");
            define("fn", &routine.decl, format!("({names}) {{ {body} }}"));
        }
    }
    rows
}
