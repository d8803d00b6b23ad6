//! Writes random machines to files, and the Rust that compiles them and the scenarios with `fsm!`.

mod given;

use std::error::Error;
use std::fmt::Write as _;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs};

use fsm_dsl::compile::compile_text_without_checks;
use fsm_dsl::model::{Field, Machine, NodeId, Type};
use fsm_dsl::rust::{self, Features};
use fsm_random::{RandomMachine, Shape, THOROUGH, sample_size};
use heck::{ToSnakeCase, ToUpperCamelCase};

/// A random machine earns many, and looking for them would only slow the build.
const NO_WARNINGS: &str =
    "#[allow(unproved, unreachable, dead_rule, dead_end, oscillation, flicker, gap, unused)]\n";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=scenarios");
    println!("cargo::rerun-if-env-changed={THOROUGH}");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("random.rs"), random(&out)?)?;
    fs::write(out.join("asking.rs"), asking(&out)?)?;
    fs::write(out.join("shared_clocks.rs"), shared_clocks()?)?;
    fs::write(out.join("given.rs"), given::machines())?;
    let (scenarios, tests) = scenarios()?;
    fs::write(out.join("scenarios.rs"), scenarios)?;
    fs::write(out.join("scenario_tests.rs"), tests)?;
    Ok(())
}

fn random(out: &Path) -> Result<String, Box<dyn Error>> {
    let (mut rust, mut visits) = (String::new(), String::new());
    let machines: usize = sample_size(30, 200);
    // The loops over many enemies take long to compile, so only some machines get them.
    let horde_count: usize = sample_size(8, 80);
    let mut hordes = Vec::new();
    let compiled = (0..machines as u64 * 4).filter_map(|seed| {
        let mut random = RandomMachine::often_timed(seed, Shape::FULL);
        random.own.insert_str(0, NO_WARNINGS);
        let compilation = fsm_dsl::compile_text("random.fsm", &random.text());
        let program = compilation
            .root_programs()
            .next()
            .filter(|_| !compilation.has_errors())?
            .1
            .clone();
        let program = fsm_dsl::with_separate_clocks(&program, &compilation.sources);
        Some((seed, random, program))
    });
    for (seed, random, program) in compiled.take(machines) {
        let path = out.join(format!("m{seed}.fsm"));
        let mut text = random.own;
        if !random.base.is_empty() {
            fs::write(out.join(format!("base{seed}.fsm")), random.base)?;
            text = format!("import \"base{seed}.fsm\"\n\n{text}");
        }
        fs::write(&path, text)?;
        writeln!(
            rust,
            "pub mod s{seed} {{\nfsm_runtime::fsm!({path:?});\n{}}}",
            glue(&program.machine, program.uses_chance).concat()
        )?;
        writeln!(
            visits,
            "visitor.visit::<s{seed}::M{seed}>(&crate::Case::random({seed}));"
        )?;
        // The first waits for a machine with an `f32` input, so that some horde meets NaN.
        let has_float = program.machine.inputs.iter().any(|it| it.ty == Type::Float);
        if hordes.len() < horde_count && (has_float || !hordes.is_empty()) {
            hordes.push(format!(
                "visitor.visit::<s{seed}::M{seed}>(&crate::Case::random({seed}));\n"
            ));
        }
    }
    let hordes = hordes.concat();
    Ok(format!(
        "{rust}/// How many machines there are.\npub const MACHINES: usize = {machines};\n\
         /// How many of them [`visit_hordes`] visits.\npub const HORDES: usize = {horde_count};\n\
         /// Visits each machine.\npub fn visit_all(visitor: &mut impl crate::Visitor) {{\n{visits}}}\n\
         /// Visits some of them.\n\
         pub fn visit_hordes(visitor: &mut impl crate::Visitor) {{\n{hordes}}}\n"
    ))
}

fn asking(out: &Path) -> Result<String, Box<dyn Error>> {
    let (mut rust, mut visits) = (String::new(), Vec::new());
    let (machines, hordes): (usize, usize) = sample_size((12, 6), (80, 30));
    let compiled = (0..machines as u64 * 10).filter_map(|seed| {
        let mut random = RandomMachine::often_timed(seed, Shape::ASKING);
        random.own.insert_str(0, NO_WARNINGS);
        let compilation = fsm_dsl::compile_text("random.fsm", &random.text());
        let program = compilation.root_programs().next()?.1.clone();
        (!compilation.has_errors()).then_some((seed, random, program))
    });
    for (seed, random, program) in compiled.take(machines) {
        let path = out.join(format!("asking{seed}.fsm"));
        fs::write(&path, random.text())?;
        let glue = glue(&program.machine, program.uses_chance).concat();
        writeln!(
            rust,
            "pub mod s{seed} {{\nfsm_runtime::fsm!({path:?});\n{glue}}}"
        )?;
        visits.push(format!(
            "visitor.visit::<s{seed}::M{seed}>(&crate::Case::asking({seed}));\n"
        ));
    }
    let (all, some) = (visits.concat(), visits[..hordes].concat());
    Ok(format!(
        "{rust}/// How many machines there are.\npub const MACHINES: usize = {machines};\n\
         /// Visits each machine.\npub fn visit_all(visitor: &mut impl crate::AskerVisitor) {{\n{all}}}\n\
         /// Visits some of them.\n\
         pub fn visit_hordes(visitor: &mut impl crate::AskerVisitor) {{\n{some}}}\n"
    ))
}

fn shared_clocks() -> Result<String, Box<dyn Error>> {
    let (mut rust, mut visits) = (String::new(), String::new());
    let machines: usize = sample_size(8, 50);
    let compiled = (0..machines as u64 * 100).filter_map(|seed| {
        let text = RandomMachine::often_timed(seed, Shape::FULL).text();
        let compilation = compile_text_without_checks("random.fsm", &text);
        let program = compilation.root_programs().next()?.1.clone();
        let separate = fsm_dsl::with_separate_clocks(&program, &compilation.sources);
        let is_wanted = !compilation.has_errors() && !Arc::ptr_eq(&program, &separate);
        is_wanted.then_some((seed, compilation, program))
    });
    for (seed, compilation, program) in compiled.take(machines) {
        let code = rust::text(&compilation, &Features::default());
        let [plain, _] = glue(&program.machine, program.uses_chance);
        writeln!(rust, "pub mod s{seed} {{\n{code}\n{plain}}}")?;
        writeln!(
            visits,
            "visitor.visit::<s{seed}::M{seed}>(&crate::Case::random({seed}));"
        )?;
    }
    Ok(format!(
        "{rust}/// How many machines there are.\npub const MACHINES: usize = {machines};\n\
         /// Visits each machine.\n\
         pub fn visit_all(visitor: &mut impl crate::PlainVisitor) {{\n{visits}}}\n"
    ))
}

fn scenarios() -> Result<(String, String), Box<dyn Error>> {
    let (mut rust, mut tests) = (String::new(), String::new());
    let mut paths = fs::read_dir("scenarios")?
        .map(|entry| Ok(entry?.path()))
        .collect::<std::io::Result<Vec<_>>>()?;
    paths.sort();
    for path in paths {
        let file = path.file_stem().unwrap_or_default().display();
        writeln!(rust, "pub mod {file} {{\nfsm_runtime::fsm!({path:?});")?;
        let compilation = compile_text_without_checks(&path, &fs::read_to_string(&path)?);
        for (_, program) in compilation.root_programs() {
            let name = &program.machine.decl.name;
            rust += &glue(&program.machine, program.uses_chance).concat();
            let test = name.to_snake_case();
            // The loops over many enemies take too long to compile for every scenario each time.
            let follow = if path.ends_with("queries.fsm") {
                "follow_asker"
            } else if sample_size(path.ends_with("moments.fsm"), true) {
                "follow_everywhere"
            } else {
                "follow"
            };
            writeln!(
                tests,
                "#[test] fn {test}() {{ {follow}::<scenarios::{file}::{name}>({path:?}, {name:?}); }}"
            )?;
        }
        rust += "}\n";
    }
    Ok((rust, tests))
}

/// `impl Plain` and `impl Subject`, or with queries `impl Asker` and `impl Game`. They join
/// the generated types to the interpreter's values.
fn glue(machine: &Machine, uses_chance: bool) -> [String; 2] {
    let name = &machine.decl.name;
    let module = name.to_snake_case();
    let variant = |name: &str| name.to_upper_camel_case();
    let list = |items: &mut dyn Iterator<Item = String>| items.collect::<Vec<_>>().join(", ");
    let payload = |name: &str, fields: &[Field]| {
        format!(
            "{} {{ {} }}",
            variant(name),
            list(&mut fields.iter().map(|field| field.decl.name.clone()))
        )
    };
    let enums = list(&mut machine.types.enums.iter().map(|declared| {
        let variants = list(
            &mut declared
                .variants
                .iter()
                .map(|variant| variant.decl.name.clone()),
        );
        format!("{} {{ {variants} }}", declared.decl.name)
    }));
    let inputs = list(&mut machine.inputs.iter().map(|input| input.decl.name.clone()));
    let events = list(
        &mut machine
            .events
            .iter()
            .map(|event| payload(&event.decl.name, &event.fields)),
    );
    let actions = list(
        &mut machine
            .actions
            .iter()
            .map(|action| payload(&action.decl.name, &action.fields)),
    );
    let clips = list(&mut machine.clips.iter().map(|clip| variant(&clip.decl.name)));
    let clips = if clips.is_empty() {
        clips
    } else {
        format!("clips: [{clips}],")
    };
    let getters = list(
        &mut (machine
            .params
            .iter()
            .filter(|it| it.owner == NodeId::ROOT)
            .map(|it| &it.decl))
        .chain(
            machine
                .vars
                .iter()
                .filter(|it| it.owner == NodeId::ROOT && !it.is_hidden)
                .map(|it| &it.decl),
        )
        .chain(machine.latches.iter().map(|latch| &latch.decl))
        .chain(
            machine
                .lets
                .iter()
                .filter(|named| named.owner == NodeId::ROOT && !named.reads_input)
                .map(|named| &named.decl),
        )
        .map(|decl| decl.name.clone())
        .chain(
            machine
                .nodes
                .iter()
                .filter(|node| node.is_shown())
                .map(|node| format!("in_{}", node.decl.name.to_snake_case())),
        ),
    );
    let create = if uses_chance {
        format!("{name}::seeded")
    } else {
        format!("|_| {name}::new()")
    };
    let parts = format!(
        "{module}::{name}, create: {create}, enums: [{enums}], inputs: [{inputs}], \
         events: [{events}], actions: [{actions}], getters: [{getters}], {clips}"
    );
    if !machine.queries.is_empty() {
        let public = machine
            .vars
            .iter()
            .enumerate()
            .filter(|(_, var)| var.is_public);
        let setters = list(&mut public.map(|(id, var)| format!("{id} => set_{}", var.decl.name)));
        let more = format!(
            "asker! {{ {module}, inputs: [{inputs}], getters: [{getters}], setters: [{setters}] }}"
        );
        return [
            format!("plain! {{ Asker for {parts} {{ {more} }} }}\n"),
            game(machine),
        ];
    }
    let plain = format!("plain! {{ Plain for {parts} }}\n");
    let subject =
        format!("subject! {{ {module}::{name}, inputs: [{inputs}], getters: [{getters}] }}\n");
    [plain, subject]
}

fn game(machine: &Machine) -> String {
    let name = &machine.decl.name;
    let module = name.to_snake_case();
    let rust = |ty: Type| match ty {
        Type::Duration => "Duration".to_owned(),
        Type::Enum(id) => format!("{module}::{}", machine.types.enums[id].decl.name),
        Type::Host(_) => "Option<u8>".to_owned(),
        Type::Bool => "bool".to_owned(),
        Type::Int => "i32".to_owned(),
        _ => "f32".to_owned(),
    };
    let queries = machine.queries.iter().enumerate().map(|(id, query)| {
        let fields = query.message.fields.iter();
        let fields = Vec::from_iter(fields.map(|it| format!("{}: {}", it.decl.name, rust(it.ty))));
        let name = &query.message.decl.name;
        format!(
            "{id} => {name}({}) -> {};",
            fields.join(", "),
            rust(query.ty)
        )
    });
    format!(
        "game! {{ {module}::{name}, {} }}\n",
        String::from_iter(queries)
    )
}
