//! What only the real Graphviz can show. `.ci/steps/diagrams` runs these.

use std::fs;
use std::process::Command;

use fsm_dsl::{diagram::describe, dot};
use serde_json::Value;

use crate::dot::{DUEL, SAMPLER};
use crate::dot_properties::for_random_diagrams;
use crate::sandbox::{Finished, Sandbox, repository};

#[test]
#[ignore = "needs Graphviz"]
fn pictures_are_made_and_text_stays_text() {
    let sandbox = Sandbox::with(&[("sampler.fsm", SAMPLER)]);
    sandbox
        .fsm(&["dot", "sampler.fsm", "-o", "a picture é.png"])
        .success();
    assert!(
        fs::read(sandbox.path("a picture é.png"))
            .unwrap()
            .starts_with(b"\x89PNG")
    );
    let svg = sandbox
        .fsm(&["dot", "sampler.fsm", "--format", "svg"])
        .success();
    for escaped in ["&lt;b&gt;one&lt;/b&gt;", "&amp;amp;", r"\N,"] {
        assert!(svg.contains(escaped), "{escaped} is not in {svg}");
    }
}

#[test]
#[ignore = "needs Graphviz"]
fn any_mark_can_be_a_line_or_end_one() {
    let marks = ('!'..='~').filter(char::is_ascii_punctuation);
    let docs = marks.flat_map(|c| [format!("{c}"), format!("{c}{c}"), format!("a{c}")]);
    let docs = Vec::from_iter(docs.chain(["]]>".to_owned()]));
    let states = (docs.iter().enumerate()).map(|(n, doc)| format!("/// {doc}\nstate S{n} {{}}\n"));
    let text = format!("machine M {{\n{}}}", String::from_iter(states));
    let sandbox = Sandbox::with(&[("m.fsm", &text)]);
    let svg = sandbox.fsm(&["dot", "m.fsm", "--format", "svg"]).success();
    let escapes = [
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&quot;", "\""),
        ("&#39;", "'"),
        ("&#45;", "-"),
        ("&amp;", "&"),
    ];
    let lines = svg.lines().filter_map(|line| {
        let (_, line) = line.strip_suffix("</text>")?.split_once('>')?;
        Some((escapes.iter()).fold(line.to_owned(), |line, (from, to)| line.replace(from, to)))
    });
    let lines = Vec::from_iter(lines);
    for doc in docs {
        assert!(lines.contains(&doc), "{doc} is not in {lines:?}");
    }
}

#[test]
#[ignore = "needs Graphviz"]
fn the_reference_enemies_are_laid_out_cleanly() {
    let sandbox = Sandbox::with(&[("sampler.fsm", SAMPLER), ("duel.fsm", DUEL)]);
    let enemies = repository("examples/enemies");
    sandbox
        .fsm(&[
            "dot",
            enemies.to_str().unwrap(),
            "sampler.fsm",
            "duel.fsm",
            "-o",
            "out/",
        ])
        .success();
    for file in fs::read_dir(sandbox.path("out")).unwrap() {
        let file = file.unwrap().path();
        let finished = lay_out(file.to_str().unwrap());
        assert_eq!(finished.stderr, "", "{file:?}");
        let layout = serde_json::from_str(&finished.success()).unwrap();
        assert_eq!(collisions(&layout), [""; 0], "{file:?}");
    }
}

#[test]
#[ignore = "needs Graphviz"]
fn random_machines_can_be_drawn_under_each_option() {
    let sandbox = Sandbox::with(&[]);
    for_random_diagrams(|machine, compilation, options, case| {
        sandbox.write(
            "random.dot",
            dot::print(&describe(machine, compilation, options)),
        );
        let finished = lay_out(sandbox.path("random.dot").to_str().unwrap());
        assert_eq!((finished.status, &*finished.stderr), (0, ""), "{case}");
    });
}

fn lay_out(file: &str) -> Finished {
    let output = Command::new("dot").args(["-Tjson0", file]).output();
    output.expect("Graphviz is installed").into()
}

/// Each edge that runs through the words of a node that is not one of its ends.
fn collisions(layout: &Value) -> Vec<String> {
    let number = |value: &Value| value.as_str().unwrap().parse::<f64>().unwrap();
    let point = |text: &str| {
        let (x, y) = text.split_once(',').unwrap();
        [x, y].map(|number| number.parse::<f64>().unwrap())
    };
    let nodes = layout["objects"].as_array().unwrap().iter();
    let nodes: Vec<&Value> = nodes.filter(|node| node["pos"].is_string()).collect();
    assert!(!nodes.is_empty());
    let mut found = Vec::new();
    for edge in layout["edges"].as_array().unwrap() {
        let Some(spline) = edge["pos"].as_str().filter(|_| edge["style"] != "invis") else {
            continue;
        };
        let controls = spline
            .split(' ')
            .filter(|word| !word.starts_with(['s', 'e']));
        let path = along(&controls.map(point).collect::<Vec<_>>());
        for node in &nodes {
            let centre = point(node["pos"].as_str().unwrap());
            // Inches to points, less the margin around the words.
            let reach = [&node["width"], &node["height"]].map(|size| number(size) * 36.0 - 3.0);
            let is_inside =
                |at: &[f64; 2]| (0..2).all(|axis| (at[axis] - centre[axis]).abs() < reach[axis]);
            let is_end = node["_gvid"] == edge["tail"] || node["_gvid"] == edge["head"];
            if !is_end && path.iter().any(is_inside) {
                found.push(format!("edge {} crosses {}", edge["_gvid"], node["name"]));
            }
        }
    }
    found
}

/// Points along a chain of cubic Bézier curves.
fn along(controls: &[[f64; 2]]) -> Vec<[f64; 2]> {
    let mut points = Vec::new();
    for curve in controls.windows(4).step_by(3) {
        for t in (0..=32).map(|part| f64::from(part) / 32.0) {
            let u = 1.0 - t;
            let weights = [u * u * u, 3.0 * u * u * t, 3.0 * u * t * t, t * t * t];
            points.push([0, 1].map(|axis| (0..4).map(|at| weights[at] * curve[at][axis]).sum()));
        }
    }
    points
}
