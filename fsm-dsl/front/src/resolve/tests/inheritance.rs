//! What an heir is made of.

use super::{accepted, machine};
use fsm_dsl_ir::diagnostic::Code;
use fsm_dsl_ir::model::{Machine, MachineId, Node, Type, Value};

fn node<'a>(machine: &'a Machine, name: &str) -> &'a Node {
    machine
        .nodes
        .iter()
        .find(|node| node.decl.name == name)
        .unwrap()
}

fn node_names(machine: &Machine) -> Vec<&str> {
    machine.nodes.iter().map(|node| &*node.decl.name).collect()
}

#[test]
fn new_rules_go_after_the_inherited_ones_but_before_their_else() {
    let compilation = accepted(
        "abstract machine A { input x: bool  event e  state S { when x {}  else -> T  on e {} } state T {} }
         abstract machine B extends A { extend state S { after 1s {}  on e if x {} } }
         machine C extends B { extend state S { every 1s {} } }",
    );
    let heir = &compilation.unit.machines.raw[2];
    let rules = node(heir, "S").rules.iter();
    let heads: Vec<_> = rules
        .map(|&rule| compilation.sources.text(heir.rules[rule].head))
        .collect();
    assert_eq!(
        heads,
        [
            "when x",
            "after 1s",
            "every 1s",
            "else",
            "on e",
            "on e if x"
        ]
    );
}

#[test]
fn extend_appends_children_and_blocks_and_replaces_the_rest() {
    let heir = machine(
        "abstract machine A {
             param p: i32 = 0  param q: i32 = 0  var n: i32
             state Outer { state S { with p = 1, q = 1  loop old  enter { n = 1 }  initial state X {} } }
         }
         machine B extends A { extend state S { with p = 2  play new  enter { n = 2 }  initial state Y {} } }",
    );
    assert_eq!(node_names(&heir), ["B", "Outer", "S", "X", "Y"]);
    let state = node(&heir, "S");
    let values: Vec<_> = state
        .settings
        .iter()
        .map(|it| heir.constant_value(&it.value).unwrap())
        .collect();
    assert_eq!(values, [Value::Int(2), Value::Int(1)]);
    assert_eq!(heir.name_of(state.initial.unwrap()), "Y");
    assert!(state.enter[0].span < state.enter[1].span);
    assert_eq!(
        (heir.clips.len(), &*heir.clips.raw[0].decl.name),
        (1, "new")
    );
}

#[test]
fn override_keeps_the_place_and_frees_the_names_inside() {
    let heir = machine(
        "machine A { state First {}  initial state S { state Inner {} }  state Last {} }
         machine B extends A { state Inner {}  override final state S {} }",
    );
    assert_eq!(node_names(&heir), ["B", "First", "S", "Last", "Inner"]);
    assert_eq!(heir.name_of(node(&heir, "B").initial.unwrap()), "S");
    assert!(node(&heir, "S").is_final());
}

#[test]
fn a_replaced_declaration_keeps_its_place_type_and_docs() {
    let heir = machine(
        "machine A { input x: i32\n/// How far.\nlet reach = 1.5  let twice = reach * 2 }
         machine B extends A { let more = 1  let reach = x }",
    );
    let lets = heir
        .lets
        .iter()
        .map(|it| (&*it.decl.name, it.value.ty, it.reads_input));
    let expected = [
        ("reach", Type::Float, true),
        ("twice", Type::Float, true),
        ("more", Type::Int, false),
    ];
    assert_eq!(Vec::from_iter(lets), expected);
    assert_eq!(heir.lets.raw[0].decl.doc, "How far.");
}

#[test]
fn an_extended_choice_decides_before_its_else() {
    let compilation = accepted(
        "machine A { input x: bool  state S {}  choice C { when x -> S  else -> stay } }
         machine B extends A { extend choice C { when !x -> S } }
         machine D extends B { extend choice C { else -> S } }",
    );
    let arms = |machine: usize| {
        let arms = compilation.unit.machines.raw[machine].choices.raw[0]
            .arms
            .iter();
        Vec::from_iter(arms.map(|arm| compilation.sources.text(arm.span)))
    };
    assert_eq!(arms(1), ["when x -> S", "when !x -> S", "else -> stay"]);
    assert_eq!(arms(2), ["when x -> S", "when !x -> S", "else -> S"]);
}

#[test]
fn an_allow_reaches_inward_and_back_but_not_into_what_an_heir_adds() {
    let heir = machine(
        "#[allow(gap)] machine A { #[allow(flicker)] state Outer { state Old {} } }
         #[allow(unused)] machine B extends A { extend state Outer { state New {} } }",
    );
    let [old, new] = ["Old", "New"].map(|name| &node(&heir, name).decl.origin);
    assert_eq!(old.allowed, [Code::Flicker, Code::Gap, Code::Unused]);
    assert_eq!(new.allowed, [Code::Unused]);
    assert_eq!(
        (old.inherited_from.as_deref(), new.inherited_from.as_deref()),
        (Some("A"), None)
    );
}

#[test]
fn a_family_forms_under_the_outermost_abstract_machine() {
    let compilation = accepted(
        "import \"lib.fsm\"
         abstract machine Follower extends Squad { event call }
         machine Mage extends Follower { input mana: f32 }
         machine Archmage extends Mage {}
         machine Troll extends Squad { input mana: f32  input rage: bool }
         machine Loner extends Plain {}\n== lib.fsm
         machine Plain { input hp: i32 }
         abstract machine Squad extends Plain {}
         machine Unused extends Squad { input rage: i32 }",
    );
    let unit = &compilation.unit;
    let names =
        |ids: &[MachineId]| Vec::from_iter(ids.iter().map(|&id| &*unit.machines[id].decl.name));
    let [family] = &unit.families[..] else {
        panic!("{:?}", unit.families)
    };
    assert_eq!(
        names(&[family.base, family.branches[0].base]),
        ["Squad", "Follower"]
    );
    assert_eq!(names(&family.members), ["Mage", "Archmage", "Troll"]);
    assert_eq!(names(&family.branches[0].members), ["Mage", "Archmage"]);
    assert_eq!(
        Vec::from_iter(family.inputs.iter().map(|it| &it.decl.name)),
        ["hp", "mana", "rage"]
    );
}

#[test]
fn imports_are_relative_transitive_and_read_once() {
    let compilation = accepted(
        "import \"a/one.fsm\"  import \"two.fsm\"  machine M { var e: E }\n\
         == a/one.fsm\nimport \"../shared.fsm\"\n\
         == two.fsm\nimport \"./shared.fsm\"\n\
         == shared.fsm\nenum E { A }",
    );
    let paths: Vec<_> = compilation
        .paths_read()
        .map(|path| path.to_str().unwrap())
        .collect();
    assert_eq!(paths, ["main.fsm", "a/one.fsm", "two.fsm", "shared.fsm"]);
}
