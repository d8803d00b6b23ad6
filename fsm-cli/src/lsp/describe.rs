//! What is known of a named thing, for hovers and completions.

use fsm_dsl::model::{Decl, Machine, Member, NodeKind, Phrase, Symbol, Type, Value};

use super::view::View;

pub struct Description<'a> {
    pub decl: &'a Decl,
    /// Its declaration, with its type written out.
    pub form: String,
}

pub fn describe(view: &View, symbol: Symbol) -> Description<'_> {
    let unit = &view.compilation.unit;
    let (decl, form) = match symbol {
        Symbol::Member(machine, member) => of_member(view, &unit.machines[machine], member),
        Symbol::Machine(id) => {
            let machine = &unit.machines[id];
            let prefix = if machine.is_abstract { "abstract " } else { "" };
            let mut form = format!("{prefix}machine {}", machine.decl.name);
            if let Some(base) = machine.base {
                form += &format!(" extends {}", unit.machines[base].decl.name);
            }
            (&machine.decl, form)
        }
        Symbol::Enum(id) => {
            let it = &unit.types.enums[id];
            let variants: Vec<_> = it.variants.iter().map(|it| &*it.decl.name).collect();
            let form = format!("enum {} {{ {} }}", it.decl.name, variants.join(", "));
            (&it.decl, form)
        }
        Symbol::Variant(id, variant) => {
            let it = &unit.types.enums[id].variants[variant];
            let number = it.number.map(|number| format!(" = {number}"));
            let name = unit.types.show(Value::Enum(id, variant));
            (&it.decl, name + &number.unwrap_or_default())
        }
        Symbol::Host(id) => {
            let it = &unit.types.hosts[id];
            (&it.decl, format!("type {} = {}", it.decl.name, it.rust))
        }
        _ => todo!(),
    };
    Description { decl, form }
}

fn of_member<'a>(view: &View, machine: &'a Machine, member: Member) -> (&'a Decl, String) {
    let types = &machine.types;
    let plain = |keyword: &str, decl: &'a Decl| (decl, format!("{keyword} {}", decl.name));
    let typed = |keyword: &str, decl: &'a Decl, ty: Type, value: Option<String>| {
        let value = value.map_or(String::new(), |value| format!(" = {value}"));
        let form = format!("{keyword} {}: {}{value}", decl.name, types.name(ty));
        (decl, form.trim_start().to_owned())
    };
    let show = |value| (!matches!(value, Value::Host(_))).then(|| types.show(value));
    let phrase = |it: &Phrase| {
        let parts: Vec<_> = it
            .exprs()
            .map(|expr| view.compilation.sources.one_line(expr.span))
            .collect();
        parts.join(" for ")
    };
    match member {
        Member::Input(id) => {
            let it = &machine.inputs[id];
            typed("input", &it.decl, it.ty, it.default.and_then(show))
        }
        Member::Query(id) => {
            let it = &machine.queries[id];
            (&it.message.decl, format!("query {}", it.signature(types)))
        }
        Member::Var(id) => {
            let it = &machine.vars[id];
            typed(
                if it.is_public { "pub var" } else { "var" },
                &it.decl,
                it.ty,
                show(it.initial),
            )
        }
        Member::Param(id) => {
            let it = &machine.params[id];
            typed("param", &it.decl, it.ty, show(it.value))
        }
        Member::Let(id) => {
            let it = &machine.lets[id];
            let value = view.compilation.sources.one_line(it.value.span);
            typed("let", &it.decl, it.value.ty, Some(value))
        }
        Member::Latch(id) => {
            let it = &machine.latches[id];
            let value = format!("{} until {}", phrase(&it.on), phrase(&it.off));
            typed("latch", &it.decl, Type::Bool, Some(value))
        }
        Member::Cooldown(id) => {
            let it = &machine.cooldowns[id];
            let duration = view.compilation.sources.one_line(it.duration.span);
            (&it.decl, format!("cooldown {} = {duration}", it.decl.name))
        }
        Member::Event(id) => {
            let it = &machine.events[id];
            let form = format!("event {}", it.signature(types));
            (&it.decl, form.trim_end_matches("()").to_owned())
        }
        Member::Action(id) => {
            let it = &machine.actions[id];
            (&it.decl, format!("action {}", it.signature(types)))
        }
        Member::Binding(event, index) => {
            let field = &machine.events[event].fields[index];
            typed("", &field.decl, field.ty, None)
        }
        Member::Clip(id) => {
            let it = &machine.clips[id];
            plain(if it.is_looping { "loop" } else { "play" }, &it.decl)
        }
        Member::Choice(id) => plain("choice", &machine.choices[id].decl),
        Member::Node(id) => {
            let keywords = match machine.nodes[id].kind {
                NodeKind::State { is_final: true } => "final state",
                NodeKind::Region { one_way: true } => "one_way region",
                kind => kind.keyword(),
            };
            plain(keywords, &machine.nodes[id].decl)
        }
        _ => todo!(),
    }
}
