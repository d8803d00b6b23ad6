//! Declarations and states, put together as one machine or as a base and its heir.

use fastrand::Rng;

use crate::declarations::Locals;
use crate::exprs::{Interface, Named, Scope};
use crate::rules::Rules;
use crate::tree::Tree;
use crate::{Mix, RandomMachine, Shape, Sugar, braced, one_in};

pub struct Writer {
    pub rng: Rng,
    /// What the machine itself declares.
    pub scope: Scope,
    pub interface: Interface,
    /// The params that a `with` may set here.
    pub params: Vec<Named>,
    /// Each `with` so far: its param and its node.
    pub setters: Vec<(String, usize)>,
    /// The name and the declarations of each abstract state.
    pub bases: Vec<(String, Locals)>,
    pub has_heir: bool,
    pub lines: Vec<String>,
    pub heir_lines: Vec<String>,
}

pub fn generate(name: String, mut rng: Rng, shape: Shape, mix: Mix) -> RandomMachine {
    let sugar = if shape.sugar {
        Sugar::draw(&mut rng)
    } else {
        Sugar::default()
    };
    let mut tree = Tree::of_machine(&mut rng, shape.states, sugar);
    let mut bases = Vec::new();
    for _ in 0..if sugar.reuse { 2 } else { 0 } {
        let base = Tree::of_abstract_state(&mut rng, sugar);
        if (bases.is_empty() || one_in(&mut rng, 4)) && tree.extend(&mut rng, bases.len(), &base) {
            bases.push(base);
        }
    }
    let scope = Scope {
        shape,
        mix,
        sugar,
        may_draw: false,
        values: Vec::new(),
        vars: Vec::new(),
        queries: Vec::new(),
        states: tree.state_names().collect(),
        cooldowns: Vec::new(),
        actions: Vec::new(),
        functions: Vec::new(),
        raisable: Vec::new(),
    };
    let mut writer = Writer {
        has_heir: one_in(&mut rng, 4),
        rng,
        scope,
        interface: Interface::default(),
        params: Vec::new(),
        setters: Vec::new(),
        bases: Vec::new(),
        lines: Vec::new(),
        heir_lines: Vec::new(),
    };
    writer.declare_interface();
    writer.declare_values();
    let mut outside = Vec::new();
    for (index, base) in bases.iter().enumerate() {
        let lines = writer.abstract_state(format!("{name}Part{index}"), base);
        match one_in(&mut writer.rng, 3) {
            true => outside.extend(lines),
            false => writer.lines.extend(lines),
        }
    }
    let members = writer.body(&tree, &writer.scope.clone());
    writer.lines.extend(members);

    let own = if writer.has_heir {
        outside.extend(braced(
            &format!("abstract machine {name}Base"),
            writer.lines,
        ));
        braced(
            &format!("machine {name} extends {name}Base"),
            writer.heir_lines,
        )
    } else {
        braced(&format!("machine {name}"), writer.lines)
    };
    RandomMachine {
        name,
        base: if outside.is_empty() {
            String::new()
        } else {
            outside.join("\n") + "\n\n"
        },
        own: own.join("\n") + "\n",
        interface: writer.interface,
    }
}

impl Writer {
    fn abstract_state(&mut self, name: String, tree: &Tree) -> Vec<String> {
        let (mut outer, mut lines) = (self.scope.clone(), Vec::new());
        outer.states.extend(tree.state_names());
        let locals = self.locals(&outer, "a", &mut lines);
        // Its copies may be in parallel regions, so it sets only the param that each has for itself.
        let params = std::mem::replace(&mut self.params, Vec::from_iter(locals.param.clone()));
        lines.extend(self.body(tree, &locals.inside(&outer)));
        self.params = params;
        self.setters.clear();
        let lines = braced(&format!("abstract state {name}"), lines);
        self.bases.push((name, locals));
        lines
    }

    fn body(&mut self, tree: &Tree, scope: &Scope) -> Vec<String> {
        let mut rules = Rules {
            tree,
            outermost: scope,
            events: &self.interface.events.clone(),
            choices: Vec::new(),
        };
        self.members(&mut rules, scope, 0)
    }
}
