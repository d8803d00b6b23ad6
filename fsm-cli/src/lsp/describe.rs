//! What is known of a named thing, for hovers and completions.

use fsm_dsl::model::{Decl, Machine, Member, NodeId, NodeKind, Phrase, Symbol, Type, Value};

use fsm_dsl::source::Span;

use super::view::View;

pub struct Description<'a> {
    /// The name that its declaration gives it.
    pub name: &'a str,
    pub doc: &'a str,
    pub inherited_from: Option<&'a str>,
    /// Its declaration, with its type written out.
    pub form: String,
}

/// `place` is anywhere that it is named. Only what a block names needs that, having no declaration.
pub fn describe(view: &View, symbol: Symbol, place: Span) -> Description<'_> {
    let unit = &view.compilation.unit;
    let undeclared = |name, doc, form| Description {
        name,
        doc,
        inherited_from: None,
        form,
    };
    let (decl, form) = match symbol {
        Symbol::Member(machine, Member::Local(ty)) => {
            let (name, ty) = (view.text(place), unit.machines[machine].types.name(ty));
            return undeclared(name, "", format!("{name}: {ty}"));
        }
        Symbol::AbstractState(span) => {
            let doc = view.compilation.node_at(span).map_or("", |(_, it)| &it.doc);
            let (name, base) = (view.text(span), base_of_state(view, span));
            return undeclared(name, doc, format!("abstract state {name}{base}"));
        }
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
    };
    Description {
        name: decl.own_name(),
        doc: &decl.doc,
        inherited_from: decl.origin.inherited_from.as_deref(),
        form,
    }
}

/// The node that declares a member, if it is of a kind that a state can have.
pub fn holder_of(machine: &Machine, member: Member) -> Option<NodeId> {
    match member {
        Member::Var(id) => Some(machine.vars[id].owner),
        Member::Param(id) => Some(machine.params[id].owner),
        Member::Let(id) => Some(machine.lets[id].owner),
        Member::Routine(id) => Some(machine.routines[id].owner),
        Member::Choice(id) => Some(machine.choices[id].node),
        Member::Node(id) => machine.nodes[id].parent,
        _ => None,
    }
}

/// ` extends Swing`, or nothing.
fn base_of_state(view: &View, name: Span) -> String {
    let base = view.compilation.base_of_state(name);
    base.map_or_else(String::new, |base| format!(" extends {base}"))
}

fn of_member<'a>(view: &View, machine: &'a Machine, member: Member) -> (&'a Decl, String) {
    let types = &machine.types;
    let plain = |keyword: &str, decl: &'a Decl| (decl, format!("{keyword} {}", decl.name));
    let typed = |keyword: &str, decl: &'a Decl, ty: Type, value: Option<String>| {
        let value = value.map_or(String::new(), |value| format!(" = {value}"));
        let form = format!("{keyword} {}: {}{value}", decl.own_name(), types.name(ty));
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
        Member::Routine(id) => {
            let it = &machine.routines[id];
            let fields = it.parameters.iter().flatten();
            let fields = fields.map(|field| typed("", &field.decl, field.ty, None).1);
            let fields = Vec::from_iter(fields).join(", ");
            (&it.decl, format!("fn {}({fields})", it.decl.own_name()))
        }
        Member::Local(_) => unreachable!("it has no declaration"),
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
            let (decl, form) = plain(keywords, &machine.nodes[id].decl);
            (decl, form + &base_of_state(view, decl.span))
        }
    }
}
