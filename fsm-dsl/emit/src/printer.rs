//! All that is known while one machine is printed.

use std::cell::RefCell;
use std::collections::BTreeSet;

use index_vec::IndexVec;

use super::lints::Lints;
use super::names::{self, Namespace, camel, snake};
use super::ordinal::Ordinal;
use super::plan::Module;
use super::simplify;
use super::storage::Storage;

use fsm_dsl_ir::model::{Destination, History, Machine, RuleId};
use fsm_dsl_ir::program::{
    Block, Expr, FunctionId, FunctionRole, Place, ProcId, Program, Stmt, TempId, TempRole,
    walk_block,
};
use fsm_dsl_ir::source::Sources;

/// A step program and the Rust name of each of its parts.
pub(super) struct Printer<'a> {
    pub module: &'a Module<'a>,
    pub sources: &'a Sources,
    pub program: &'a Program,
    pub machine: &'a Machine,
    pub storage: Storage<'a>,
    /// The method that gives the machine as getters report it.
    pub shown: String,
    /// Private methods of the machine.
    pub functions: IndexVec<FunctionId, Function>,
    /// Methods of `Step`.
    pub procs: IndexVec<ProcId, Proc>,
    /// Fields of `Step`.
    pub temps: IndexVec<TempId, String>,
    /// Whether every step is [one function](super::inlining).
    pub is_flat: bool,
    pub lone_rules: BTreeSet<RuleId>,
    pub routes: Ordinal,
    pub raised: Ordinal,
    /// What the item being printed has to allow.
    pub lints: RefCell<Lints>,
    /// Whether `Step` has a `watch`, to tell of its moves.
    pub is_watched: bool,

    /// The two halves of a `tick` that has an idle test.
    pub if_idle: String,
    pub by_match: String,
}

/// The method for a shared expression.
#[derive(Clone, Default)]
pub(super) struct Function {
    pub name: String,
    pub takes_inputs: bool,
    pub takes_dt: bool,
    pub takes_agenda: bool,
}

impl Function {
    fn takes(&self) -> [bool; 3] {
        [self.takes_inputs, self.takes_dt, self.takes_agenda]
    }
}

/// The method for a procedure.
pub(super) struct Proc {
    pub name: String,
    /// If it is empty, there is no method.
    pub body: Block,
    /// Whether it takes what the game sent, as `event`.
    pub takes_event: bool,
    /// Whether it is part of a tick's search, and so is compiled for the first and for the later ones.
    pub takes_turns: bool,
    /// The names that its callers have bound and that it reads, sorted.
    pub takes_locals: Vec<TempId>,
    /// The fields of the payload that it takes, sorted.
    pub takes_fields: Vec<usize>,
}

impl<'a> Printer<'a> {
    pub fn new(
        module: &'a Module<'a>,
        program: &'a Program,
        sources: &'a Sources,
        getters: impl Iterator<Item = String>,
        is_watched: bool,
    ) -> Self {
        let machine = &*program.machine;
        let mut methods =
            Namespace::with((names::METHODS.iter().map(|name| (*name).to_owned())).chain(getters));
        let routes = program
            .routes
            .iter()
            .map(|route| route_name(machine, *route));
        let lone_rules = super::agenda::lone_rules(program);
        let procs = procs(program, &lone_rules, is_watched);
        Self {
            module,
            sources,
            program,
            machine,
            storage: Storage::new(program),
            shown: methods.claim("as_shown".to_owned()),
            functions: functions(program, &mut methods),
            is_flat: super::inlining::is_flat(program, &procs),
            procs,
            lone_rules,
            lints: RefCell::default(),
            temps: temps(program, sources),
            is_watched,

            if_idle: methods.claim("tick_if_idle".to_owned()),
            by_match: methods.claim("tick_by_match".to_owned()),

            raised: super::queue::done_variants(program),
            routes: Ordinal::new("Route".to_owned(), routes),
        }
    }
}

/// Whether a temp is a variable of the block that sets it, and not a field of `Step`.
pub(super) fn is_variable(role: TempRole) -> bool {
    matches!(
        role,
        TempRole::Answer(..) | TempRole::Drawn(..) | TempRole::Local(_)
    )
}

fn route_name(machine: &Machine, route: Option<Destination>) -> String {
    let Some(Destination { state, history }) = route else {
        return "Stay".to_owned();
    };
    let how = match history {
        History::None => "to",
        History::Shallow => "resume_shallow",
        History::Deep => "resume",
    };
    camel(&format!("{how}_{}", machine.name_of(state)))
}

/// The variables that are in scope where a block is printed, in the `match` or on a fast path.
const OWN_VARIABLES: [&str; 11] = [
    "event", "raised", "moment", "rt", "inputs", "step", "outcome", "act", "tick_dt", "dt", "next",
];

fn temps(program: &Program, sources: &Sources) -> IndexVec<TempId, String> {
    // A variable must not hide a field of a payload, or what the code around it names.
    let fields = program.machine.events.iter().flat_map(|it| &it.fields);
    let fields = fields.map(|it| snake(&it.decl.name));
    let mut names = Namespace::with(fields.chain(OWN_VARIABLES.map(String::from)));
    let mut of_step = Namespace::default();
    let of_node = |verb, node| snake(&format!("{verb} {}", program.machine.name_of(node)));
    let wishes = program.temps.iter().map(|temp| match temp.role {
        TempRole::Dt => "dt".to_owned(),
        TempRole::Holding => "holding".to_owned(),
        TempRole::RouteIsActive => "route_is_active".to_owned(),
        TempRole::Exited(node) => of_node("exited", node),
        TempRole::Paused(node) => of_node("paused", node),
        TempRole::Handled(node) => of_node("handled in", node),
        TempRole::LoopBefore(_) => "loop_before".to_owned(),
        TempRole::Taken(_) => "arm".to_owned(),
        TempRole::Score {
            is_highest: true, ..
        } => "highest".to_owned(),
        TempRole::Score { .. } => "score".to_owned(),
        TempRole::Local(local) => snake(names::bare(sources.text(local.name))),
        TempRole::Drawn(..) => "drawn".to_owned(),
        TempRole::ClipChanged(_) => "clip_changed".to_owned(),

        TempRole::Answer(query, _) => snake(&format!(
            "{} answer",
            program.machine.queries[query].message.decl.name
        )),
        TempRole::Verdict(..) => "verdict".to_owned(),
        TempRole::Sample(_) => "sample".to_owned(),
    });
    let temps = program.temps.iter().zip(wishes);
    temps
        .map(|(temp, wish)| {
            if is_variable(temp.role) {
                names.claim(wish)
            } else {
                of_step.claim(wish)
            }
        })
        .collect()
}

fn functions(program: &Program, methods: &mut Namespace) -> IndexVec<FunctionId, Function> {
    let machine = &*program.machine;
    let mut all: IndexVec<FunctionId, _> = IndexVec::new();
    let mut callers: IndexVec<FunctionId, _> = program.functions.iter().map(|_| vec![]).collect();
    for (id, function) in program.functions.iter_enumerated() {
        let (kind, name) = match function.role {
            FunctionRole::Param(id) => ("param", &*machine.params[id].decl.name),
            FunctionRole::Let(id) => ("let", &*machine.lets[id].decl.name),
            FunctionRole::Cooldown(id) => ("cooldown", &*machine.cooldowns[id].decl.name),
            FunctionRole::Done(node) => ("done", machine.name_of(node)),
            FunctionRole::SharedLoop(_) => ("shared", "loop"),
            FunctionRole::ClipInside(node, _) => ("clip inside", machine.name_of(node)),
        };
        let mut method = Function {
            name: methods.claim(snake(&format!("{kind} {name}"))),
            ..Function::default()
        };
        function.body.walk(&mut |expr| match expr {
            Expr::Input(_) => method.takes_inputs = true,
            Expr::Get(Place::Temp(_)) => method.takes_dt = true,
            Expr::Left(timer) | Expr::Elapsed(timer) => {
                method.takes_agenda |= program.is_read_as_of_now(*timer)
            }
            Expr::Function(callee) => callers[*callee].push(id),
            _ => {}
        });
        all.push(method);
    }

    // What a function takes, its callers must take too.
    let mut pending: Vec<FunctionId> = all.indices().collect();
    while let Some(callee) = pending.pop() {
        for &id in &callers[callee] {
            let (before, callee) = (all[id].takes(), all[callee].clone());
            let caller = &mut all[id];
            caller.takes_inputs |= callee.takes_inputs;
            caller.takes_dt |= callee.takes_dt;
            caller.takes_agenda |= callee.takes_agenda;
            if caller.takes() != before {
                pending.push(id);
            }
        }
    }
    all
}

fn procs(
    program: &Program,
    lone_rules: &BTreeSet<RuleId>,
    is_watched: bool,
) -> IndexVec<ProcId, Proc> {
    let askers = program.machine.queries.iter().map(super::game::asker);
    let mut names = Namespace::with(
        ["new", "watched", "offer", "offer_raised", "search", "act"]
            .map(String::from)
            .into_iter()
            .chain(askers),
    );
    let mut all: IndexVec<ProcId, Proc> = IndexVec::new();
    for (proc, body) in program
        .procs
        .iter()
        .zip(simplify::bodies(program, lone_rules, is_watched))
    {
        let (mut takes_event, mut takes_fields) = (false, Vec::new());
        walk_block(&body, &mut |stmt| match stmt {
            Stmt::OfferSent => takes_event = true,
            Stmt::Run(callee) => {
                takes_event |= all[*callee].takes_event;
                takes_fields.extend(&all[*callee].takes_fields);
            }
            _ if proc.event.is_some() => {
                for expr in stmt.exprs() {
                    expr.walk(&mut |expr| {
                        if let Expr::Payload(_, field) = expr {
                            takes_fields.push(*field);
                        }
                    });
                }
            }
            _ => {}
        });
        let mut takes_turns = false;
        walk_block(&body, &mut |stmt| match stmt {
            Stmt::Turn(..) => takes_turns = true,
            Stmt::Run(callee) => takes_turns |= all[*callee].takes_turns,
            _ => {}
        });
        takes_fields.sort_unstable();
        takes_fields.dedup();
        all.push(Proc {
            takes_locals: unbound_locals(program, &body, &all),
            name: names.claim(snake(&proc.name)),
            body,
            takes_event,
            takes_turns: takes_turns && all.next_idx() != program.entries.tick,
            takes_fields,
        });
    }
    all
}

/// The locals that a block reads, itself or in what it runs, and does not bind.
fn unbound_locals(
    program: &Program,
    body: &Block,
    earlier: &IndexVec<ProcId, Proc>,
) -> Vec<TempId> {
    let (mut read, mut bound) = (BTreeSet::new(), Vec::new());
    if program.locals.is_empty() {
        return Vec::new();
    }
    walk_block(body, &mut |stmt| {
        match stmt {
            Stmt::Run(callee) => read.extend(&earlier[*callee].takes_locals),
            Stmt::Set(Place::Temp(temp), _) => bound.push(*temp),
            _ => {}
        }
        for expr in stmt.exprs() {
            expr.walk(&mut |expr| {
                if let Expr::Get(Place::Temp(temp)) = *expr
                    && matches!(program.temps[temp].role, TempRole::Local(_))
                {
                    read.insert(temp);
                }
            });
        }
    });
    for temp in bound {
        read.remove(&temp);
    }
    read.into_iter().collect()
}
