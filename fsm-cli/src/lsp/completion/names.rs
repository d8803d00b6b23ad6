//! The names that can play a role.

use std::collections::HashSet;

use fsm_dsl::diagnostic::{Code, Level};
use fsm_dsl::model::{EnumId, LetId, Machine, MachineId, Member, NodeId, Symbol};
use fsm_dsl::source::Span;
use fsm_dsl::syntax::assist::TokenRole;
use fsm_dsl::syntax::tree::ItemKind;
use gen_lsp_types::{CompletionItem, CompletionItemKind as Kind};

use super::{Place, built_in, item, scope, unused};
use crate::lsp::describe::describe;
use crate::lsp::glossary;

/// The declared names, and then the language's own.
pub(super) fn offers(place: &Place<'_>, role: TokenRole) -> Vec<CompletionItem> {
    let mut items = Vec::new();
    let offer = |symbol| {
        let about = describe(place.view, symbol, place.word);
        item(about.name, kind(symbol), &about.form, about.doc)
    };
    if role == TokenRole::Value {
        items.extend(
            place
                .scope
                .locals
                .iter()
                .rev()
                .map(|&name| local(place, name)),
        );
    }
    if place.is_unused() {
        items.extend(unused::offers(place, role));
    }
    if let Some((id, machine)) = place.machine {
        let event =
            (machine.events).position(|it| Some(&it.decl.name) == place.around.event.as_ref());
        let fields = event.map_or(0, |event| machine.events[event].fields.len());
        let field = |index| {
            let event = event.filter(|_| index < fields)?;
            Some(offer(Symbol::Member(id, Member::Binding(event, index))))
        };
        let bindings = &place.around.bindings;
        match role {
            TokenRole::Field => items.extend(field(bindings.len())),
            TokenRole::Value => {
                let named = bindings.iter().cloned().zip(0..).filter(|it| it.0 != "_");
                items.extend(named.filter_map(|(label, index)| {
                    Some(CompletionItem {
                        label,
                        ..field(index)?
                    })
                }));
            }
            _ => {}
        }
        let members = members(place, machine, role).into_iter();
        items.extend(members.filter_map(|member| {
            let offer = offer(Symbol::Member(id, member));
            let label = match role {
                TokenRole::Inherited => &offer.label,
                _ => scope::label(place, machine, member, &offer.label)?,
            };
            let label = label.to_owned();
            Some(CompletionItem { label, ..offer })
        }));
    }
    let mut seen = HashSet::<_>::from_iter(place.around.defining.clone());
    items.retain(|item| seen.insert(item.label.clone()));
    items.extend(globals(place, role).into_iter().map(offer));
    // A declared name hides a built-in value.
    let own_words = own_words(place, role).into_iter();
    items.extend(
        own_words.filter(|it| it.kind != Some(Kind::Variable) || !seen.contains(&it.label)),
    );
    items
}

/// What a block has named. It has no type yet if the text around it is broken.
fn local(place: &Place<'_>, name: Span) -> CompletionItem {
    let references = &place.view.compilation.unit.references;
    let meaning = references.at(name.file, name.start).first();
    let form = meaning.map(|found| describe(place.view, found.symbol, name).form);
    item(
        place.view.text(name),
        Kind::Variable,
        &form.unwrap_or_default(),
        "",
    )
}

fn members(place: &Place<'_>, machine: &Machine, role: TokenRole) -> Vec<Member> {
    let inputs = || machine.inputs.indices().map(Member::Input);
    let queries = || machine.queries.indices().map(Member::Query);
    let vars = || machine.vars.indices().map(Member::Var);
    let params = || machine.params.indices().map(Member::Param);
    let lets = || machine.lets.indices().map(Member::Let);
    let choices = || machine.choices.indices().map(Member::Choice);
    let states = || (machine.nodes.indices()).filter(|&id| machine.nodes[id].is_shown());
    match role {
        TokenRole::Input => {
            let public = machine
                .vars
                .indices()
                .filter(|&id| machine.vars[id].is_public);
            inputs()
                .chain(queries())
                .chain(public.map(Member::Var))
                .collect()
        }
        TokenRole::Query => queries().collect(),
        TokenRole::Var => vars().collect(),
        TokenRole::Fact => vars()
            .chain(machine.latches.indices().map(Member::Latch))
            .collect(),
        TokenRole::Param => params().collect(),
        TokenRole::Cooldown => machine.cooldowns.indices().map(Member::Cooldown).collect(),
        TokenRole::Event => machine.events.indices().map(Member::Event).collect(),
        TokenRole::Action => {
            let fns = machine
                .routines
                .indices()
                .filter(|_| !place.around.is_script);
            let actions = machine.actions.indices().map(Member::Action);
            actions.chain(fns.map(Member::Routine)).collect()
        }
        TokenRole::Clip => {
            let keyword = place.around.previous_word.as_str();
            let clips = machine.clips.iter_enumerated().filter(|(_, clip)| {
                let is_here = place.word.contains(clip.decl.span);
                let other = if clip.is_looping { "play" } else { "loop" };
                !is_here && keyword != other
            });
            clips.map(|(id, _)| Member::Clip(id)).collect()
        }
        TokenRole::Value if place.is_constant() => {
            let is_constant = |id: &LetId| machine.constant_value(&machine.lets[*id].value).is_ok();
            let lets = machine.lets.indices().filter(is_constant);
            let vars = vars().filter(|_| place.is_in(&["with"]));
            lets.map(Member::Let).chain(vars).collect()
        }
        TokenRole::Value => {
            let latches = machine.latches.indices().map(Member::Latch);
            let values = inputs().chain(queries()).chain(latches).chain(lets());
            values.chain(vars()).chain(params()).collect()
        }
        TokenRole::State => states().map(Member::Node).collect(),
        TokenRole::Target => {
            let holds = place.is_in(&["when", "else"]) && place.around.path.is_empty();
            let is_target = |&state: &NodeId| {
                machine.parallel_regions(place.node, state).is_none()
                    && !(holds && machine.contains(state, place.node))
            };
            let targets = states().filter(is_target).map(Member::Node);
            targets.chain(choices()).collect()
        }
        TokenRole::Inherited => {
            let machines = &place.view.compilation.unit.machines;
            let base = machine.base.map(|base| &machines[base]);
            let heir = place.heir();
            let heir_text = heir.and_then(|it| {
                let written = place.view.compilation.node_at(machine.nodes[it].decl.span);
                Some(written?.0.body.span)
            });
            let keyword = place.around.previous_word.as_str();
            let nodes = machine.nodes.iter_enumerated().filter(|&(id, node)| {
                let mut inherited = base.iter().flat_map(|it| &it.nodes);
                let is_copied = heir.is_some_and(|heir| machine.strictly_contains(heir, id))
                    && heir_text.is_some_and(|text| !text.contains(node.decl.span));
                node.kind.keyword() == keyword
                    && node.step.is_none()
                    && (is_copied || inherited.any(|it| it.decl.name == node.decl.name))
            });
            let choices = choices().filter(|_| keyword == "choice");
            nodes
                .map(|(id, _)| Member::Node(id))
                .chain(choices)
                .collect()
        }
        _ => Vec::new(),
    }
}

fn globals(place: &Place<'_>, role: TokenRole) -> Vec<Symbol> {
    let unit = &place.view.compilation.unit;
    let own = place.machine.map(|(id, _)| id);
    let lineage =
        |from: Option<MachineId>| std::iter::successors(from, |&id| unit.machines[id].base);
    let is_in_sight = |owner: &Option<String>| {
        let mut names = lineage(own).map(|id| &unit.machines[id].decl.name);
        (owner.as_ref()).is_none_or(|owner| names.any(|name| name == owner))
    };
    let enums = || {
        let all = unit.types.enums.indices();
        all.filter(|&id: &EnumId| is_in_sight(&unit.types.enums[id].owner))
    };
    let machines = unit.machines.indices();
    match role {
        TokenRole::Base => {
            let others = machines.filter(|&id| lineage(Some(id)).all(|it| Some(it) != own));
            others.map(Symbol::Machine).collect()
        }
        TokenRole::BaseState => {
            let compilation = &place.view.compilation;
            let is_usable = |name: Span| {
                let written = compilation.node_at(name);
                let is_being_written = written
                    .is_some_and(|(it, _)| it.name.span.to(it.body.span).contains(place.word));
                let owner = match compilation.item_at(name).map(|item| &item.kind) {
                    Some(ItemKind::Machine(machine)) => Some(machine.name.text.clone()),
                    _ => None,
                };
                !is_being_written && is_in_sight(&owner)
            };
            let declared = unit
                .references
                .iter()
                .filter(|it| it.symbol == Symbol::AbstractState(it.span));
            declared
                .filter(|it| is_usable(it.span))
                .map(|it| it.symbol)
                .collect()
        }
        TokenRole::Tested => {
            let concrete = machines.filter(|&id| !unit.machines[id].is_abstract);
            concrete.map(Symbol::Machine).collect()
        }
        TokenRole::Type => {
            let hosts = unit.types.hosts.iter_enumerated();
            let hosts = hosts.filter(|(_, host)| is_in_sight(&host.owner));
            let hosts = hosts.map(|(id, _)| Symbol::Host(id));
            enums().map(Symbol::Enum).chain(hosts).collect()
        }
        TokenRole::Value => enums().map(Symbol::Enum).collect(),
        TokenRole::Variant => {
            let all = &unit.types.enums;
            let named = enums().filter(|&id| all[id].decl.name == place.around.previous_word);
            let variants = |id: EnumId| {
                all[id]
                    .variants
                    .indices()
                    .map(move |it| Symbol::Variant(id, it))
            };
            named.flat_map(variants).collect()
        }
        _ => Vec::new(),
    }
}

fn own_words(place: &Place<'_>, role: TokenRole) -> Vec<CompletionItem> {
    let around = place.around;
    let is_in_state = !around.is_move
        && (place.is_in(&["on", "default", "when", "after", "every"])
            || place.is_in(&["enter", "update", "exit", "do", "pause"]));
    let has_cooldowns = place
        .machine
        .is_some_and(|(_, it)| !it.cooldowns.is_empty());
    let is_legal = |entry: &glossary::Entry, role| match (entry.word, role) {
        (_, TokenRole::Fact) => {
            around.path.is_empty() && !["rising", "falling"].contains(&&*around.previous_word)
        }
        ("elapsed", TokenRole::Value) => is_in_state,
        ("elapsed", _) => !place.is_constant() && !around.is_script && !place.is_in(&["assert"]),
        ("default", _) => !place.view.compilation.unit.types.hosts.is_empty(),
        ("done", TokenRole::Value) => is_in_state || place.is_in(&["assert", "expect"]),
        ("done", _) => around.previous_word == "on" && !place.scope.holders.is_empty(),
        ("streak" | "missed", _) => around.is_pick,
        ("random", _) => {
            let is_once = around.is_block || place.is_in(&["on", "default"]);
            is_once && !around.is_watched && !place.is_in(&["update"])
        }
        ("dt" | "in" | "ready" | "remaining", _) => !place.is_constant(),
        ("start" | "clear", _) => !around.is_script && has_cooldowns,
        ("anim_end", _) => around.previous_word != "raise",
        _ => true,
    };
    let offers = |role, kind| {
        let entries = glossary::entries(role).filter(move |entry| is_legal(entry, role));
        entries.map(move |entry| built_in(&entry, kind))
    };
    match role {
        TokenRole::Value => (offers(role, Kind::Variable)
            .chain(offers(TokenRole::Function, Kind::Function)))
        .collect(),
        TokenRole::Type => offers(role, Kind::TypeParameter).collect(),
        TokenRole::Event => offers(role, Kind::Event).collect(),
        TokenRole::Action | TokenRole::Fact => offers(role, Kind::Function).collect(),
        TokenRole::Warning => {
            let warnings = Code::ALL.iter().filter(|it| it.level() == Level::Warning);
            (warnings.map(|code| item(code.name(), Kind::Value, "", ""))).collect()
        }
        _ => Vec::new(),
    }
}

fn kind(symbol: Symbol) -> Kind {
    match symbol {
        Symbol::Machine(_) => Kind::Class,
        Symbol::AbstractState(_) => Kind::Struct,
        Symbol::Enum(_) => Kind::Enum,
        Symbol::Variant(..) => Kind::EnumMember,
        Symbol::Host(_) => Kind::TypeParameter,
        Symbol::Member(_, Member::Input(_) | Member::Query(_)) => Kind::Property,
        Symbol::Member(_, Member::Param(_)) => Kind::Constant,
        Symbol::Member(_, Member::Event(_)) => Kind::Event,
        Symbol::Member(_, Member::Action(_) | Member::Routine(_)) => Kind::Function,
        Symbol::Member(_, Member::Clip(_)) => Kind::Value,
        Symbol::Member(_, Member::Node(_) | Member::Choice(_)) => Kind::Struct,
        Symbol::Member(..) => Kind::Variable,
    }
}
