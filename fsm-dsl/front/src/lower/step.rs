//! The order of a step.

use index_vec::{IndexVec, index_vec};

use super::builder::{Builder, Pass, branch, switch};
use super::rules::Tried;
use fsm_dsl_ir::model::{ClipId, Destination, EventId, NodeId};
use fsm_dsl_ir::program::{
    Block, Entries, Expr, FlagId, Occasion, Phases, Place, ProcId, Program, Stmt, Subject,
};
use fsm_dsl_ir::sorted::Map;

impl Builder<'_> {
    pub fn finish(mut self) -> Program {
        self.define_functions();
        self.publish_rules();
        let poll = self.searches();
        let done = self.program.done[NodeId::ROOT].clone();
        let stopped = Place::Flag(FlagId::STOPPED);
        let end_if = |condition: &Expr| branch(condition.clone(), vec![Stmt::Return], Vec::new());
        let finishing = self.finish_within(NodeId::ROOT);
        let finish_if_done = branch(done.clone(), finishing.clone(), Vec::new());
        let offer_raised = if self.program.queue_capacity == 0 {
            Vec::new()
        } else {
            vec![Stmt::OfferRaised(done.clone())]
        };

        let mut starting = self.enter_toward(NodeId::ROOT, Destination::initial(NodeId::ROOT));
        starting.extend(
            self.clip_after_start()
                .into_iter()
                .chain(offer_raised.clone())
                .chain(finish_if_done.clone()),
        );
        let starting = self.proc("enter initial states".to_owned(), None, starting);
        let start = [
            end_if(&Expr::Get(stopped)),
            branch(
                !Expr::In(NodeId::ROOT),
                vec![Stmt::Run(starting)],
                self.begin_sequences(&[offer_raised.clone(), finish_if_done.clone()].concat()),
            ),
        ]
        .concat();
        let begin = [start.clone(), end_if(&done)].concat();

        let (sense, update) = (self.sense(), self.update());
        let sense = self.proc("sense".to_owned(), None, sense);
        let update = self.proc("update".to_owned(), None, update);

        let search = [self.run(poll), offer_raised.clone()].concat();
        let searches = self.each_moment(done.clone(), search);
        let mut tick = [begin.clone(), self.run(sense), searches].concat();
        if !self.run(update).is_empty() {
            let updating = [self.run(update), offer_raised.clone()].concat();
            tick.extend(branch(!done.clone(), updating, Vec::new()));
        }
        tick.extend(finish_if_done.clone());
        let send = [begin, vec![Stmt::OfferSent], offer_raised, finish_if_done].concat();
        let is_running = Expr::all([Expr::In(NodeId::ROOT), !self.program.is_finished()]);
        let mut stop = branch(is_running, finishing, Vec::new());
        stop.push(Stmt::Set(stopped, Expr::TRUE));

        self.program.phases = Phases {
            sense,
            poll,
            update,
        };
        self.program.entries = Entries {
            start: self.proc("start".to_owned(), None, start),
            tick: self.proc("tick".to_owned(), None, tick),
            send: self.proc("send".to_owned(), None, send),
            stop: self.proc("stop".to_owned(), None, stop),
        };
        self.hoist_queries();
        self.program
    }

    /// Begins each sequence that a load has left at its start, and then runs `settle`.
    fn begin_sequences(&mut self, settle: &[Stmt]) -> Block {
        let (nodes, mut block) = (&self.machine.nodes, Block::new());
        let holders = nodes
            .iter_enumerated()
            .filter(|(_, it)| it.sequence.is_some());
        let is_loadable = self.program.is_loadable;
        for (id, node) in holders.filter(|_| is_loadable) {
            let (region, start) = (self.region(id), node.children[0]);
            let mut body = vec![Stmt::SetCursor(region, Some(id))];
            body.extend(self.enter_alone(start));
            let waits = self.machine.steps_after(&nodes[start].enter).into_iter();
            let plays = waits.map(|step| (step, Vec::from_iter(nodes[step].clip.map(Stmt::Play))));
            body.extend(switch(Subject::Cursor(region), plays.collect()));
            body.extend_from_slice(settle);
            let begin = self.proc(format!("begin {} again", node.decl.name), None, body);
            let is_due = Expr::all([Expr::In(start), !self.program.done[NodeId::ROOT].clone()]);
            block.extend(branch(is_due, vec![Stmt::Run(begin)], Vec::new()));
        }
        block
    }

    /// Builds the search for each event, clip end and `done`, and gives the one for a tick.
    fn searches(&mut self) -> ProcId {
        let machine = self.machine;
        let mut polled = Tried::default();
        let mut by_event: IndexVec<EventId, _> = index_vec![Tried::default(); machine.events.len()];
        let mut by_clip: IndexVec<ClipId, _> = index_vec![Tried::default(); machine.clips.len()];
        let mut by_done = Map::<NodeId, Tried>::default();
        for (id, node) in machine.nodes.iter_enumerated() {
            for &rule in &node.rules {
                let tried = match self.program.rules[rule].occasion {
                    Occasion::Tick => &mut polled,
                    Occasion::Event(event) => &mut by_event[event],
                    Occasion::AnimEnd(Some(clip)) => &mut by_clip[clip],
                    Occasion::Done(node) => by_done.get_or_default(node),
                    Occasion::AnimEnd(None) => continue,
                };
                if machine.rules[rule].is_default {
                    self.defaults
                        .insert((id, self.program.rules[rule].occasion));
                }
                tried.get_or_default(id).push(rule);
            }
        }
        for (event, tried) in by_event.iter_enumerated() {
            let verb = format!("on {}", machine.events[event].decl.name);
            let search = (!tried.is_empty()).then(|| self.search(&verb, Some(event), tried));
            self.program.on_event.push(search);
        }
        for (clip, tried) in by_clip.iter_enumerated() {
            let verb = format!("on end of {}", machine.clips[clip].decl.name);
            let search = (!tried.is_empty()).then(|| self.search(&verb, None, tried));
            self.program.on_anim_end.push(search);
        }
        for (node, tried) in by_done.iter() {
            let search = self.search(&format!("on {} done", machine.name_of(*node)), None, tried);
            self.program.on_done.insert(*node, search);
        }
        self.search("poll", None, &polled)
    }

    fn update(&mut self) -> Block {
        let nodes = &self.machine.nodes;
        let updated: Vec<_> = nodes
            .indices()
            .filter(|&node| !nodes[node].update.is_empty())
            .collect();
        let pass = Pass::of_tick("update");
        self.over_active(&pass, NodeId::ROOT, &updated, &mut |this, node| {
            let block = this.block(&nodes[node].update);
            this.program.own[node].update.clone_from(&block);
            block
        })
    }

    fn run(&self, proc: ProcId) -> Block {
        if self.program.procs[proc].body.is_empty() {
            Vec::new()
        } else {
            vec![Stmt::Run(proc)]
        }
    }
}
