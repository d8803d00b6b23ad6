//! How long an edit takes to reach a horde, and what a save costs.

use std::error::Error;
use std::time::{Duration, Instant};
use std::{fs, thread};

use fsm_runtime::live::Blueprint;
use fsm_runtime::save::Saved;

use crate::enemies::on::{Dragon, dragon};
use crate::horde::{COUNT, FRAME};
use crate::median;

const TEXT: &str = include_str!("../../../examples/enemies/dragon.fsm");

pub fn print() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("dragon.fsm");
    fs::write(&path, TEXT)?;
    let blueprint = Blueprint::<Dragon>::watch(&path)?;
    let mut dragons: Vec<_> = (0..COUNT as u64)
        .map(|seed| blueprint.spawn(seed))
        .collect();
    let inputs = dragon::Inputs {
        distance: 20.0,
        angle: 0.0,
        has_path: true,
    };

    let (mut compiling, mut adopting, mut saving) = (Vec::new(), Vec::new(), Vec::new());
    for revision in 1..=9 {
        let start = Instant::now();
        fs::write(
            &path,
            TEXT.replace("speed = 2.0", &format!("speed = 2.{revision}")),
        )?;
        while blueprint.revision() < revision {
            thread::sleep(Duration::from_millis(1));
        }
        compiling.push(start.elapsed().as_secs_f64() * 1e3);

        let start = Instant::now();
        dragons
            .iter_mut()
            .for_each(|it| _ = it.tick(FRAME, &inputs, |_| {}));
        adopting.push(start.elapsed().as_secs_f64() * 1e3);

        let start = Instant::now();
        for dragon in &dragons {
            std::hint::black_box(Dragon::load(&dragon.save()?)?);
        }
        saving.push(start.elapsed().as_secs_f64() * 1e3);
    }
    println!("\n| Dragon | Time |\n|---|---|");
    println!(
        "| From writing the file to the new text being ready | {:.0} ms |",
        median(compiling)
    );
    println!(
        "| The next tick of {COUNT}, which takes it on | {:.0} ms |",
        median(adopting)
    );
    println!(
        "| Saving and loading {COUNT}, without encoding | {:.0} ms |",
        median(saving)
    );
    Ok(())
}
