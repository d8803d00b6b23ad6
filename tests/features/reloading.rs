//! Files are edited under running machines.

use std::io::Write;
use std::path::Path;
use std::time::Instant;
use std::{fs, thread};

use fsm_runtime::Live;
use fsm_runtime::live::Blueprint;
use tempfile::TempDir;

use crate::{FRAME, millis, states, tick};

fsm_runtime::fsm! {
    machine Hound {
        type Scent = Option<u32>

        input scent: Scent
        input smells: bool
        var quarry: Scent
        param speed: f32 = 1.0
        action bark(at: Scent)

        state Rest { when smells -> Hunt { quarry = scent } }
        state Hunt { every 1s { bark(quarry) }  when !smells -> Rest }
    }
}

const BASE: &str = "abstract machine Dog { param speed: f32 = 1.0 }";
const HOUND: &str = r#"import "base/dog.fsm"
machine Hound extends Dog {
    type Scent = Option<u32>
    input scent: Scent
    input smells: bool
    var quarry: Scent
    action bark(at: Scent)
    state Rest { when smells -> Hunt { quarry = scent } }
    state Hunt { every 1s { bark(quarry) }  when !smells -> Rest }
}"#;
const SMELLS: hound::Inputs = hound::Inputs {
    scent: None,
    smells: true,
};

/// A hound that has hunted 7 for 600 ms, and the folder that it follows.
fn hunting() -> (TempDir, Live<Hound>) {
    let folder = TempDir::new().unwrap();
    write_base(folder.path(), "1.0");
    fs::write(folder.path().join("hound.fsm"), HOUND).unwrap();
    let mut hound = Blueprint::watch(folder.path().join("hound.fsm"))
        .unwrap()
        .spawn(0);
    tick(
        &mut hound,
        FRAME,
        &hound::Inputs {
            scent: Some(7),
            ..SMELLS
        },
    );
    tick(&mut hound, millis(600), &SMELLS);
    (folder, hound)
}

fn write_base(folder: &Path, speed: &str) {
    fs::create_dir_all(folder.join("base")).unwrap();
    fs::write(folder.join("base/dog.fsm"), BASE.replace("1.0", speed)).unwrap();
}

/// Steps with no time passing until something is so. The limit only keeps a failure from hanging.
#[track_caller]
fn step_until(hound: &mut Live<Hound>, is_so: impl Fn(&Live<Hound>) -> bool) {
    let start = Instant::now();
    while !is_so(hound) {
        assert!(
            start.elapsed().as_secs() < 60,
            "{:?}",
            hound.blueprint().error()
        );
        thread::sleep(millis(5));
        assert_eq!(tick(hound, millis(0), &SMELLS), []);
    }
}

fn complains_of(words: &str) -> impl Fn(&Live<Hound>) -> bool {
    move |hound| (hound.blueprint().error()).is_some_and(|error| error.to_string().contains(words))
}

#[test]
fn good_and_broken_edits_under_a_running_machine() {
    let (folder, mut hound) = hunting();
    let path = folder.path().join("hound.fsm");
    let with_speed = |speed| {
        HOUND.replace(
            "state Hunt {",
            &format!("state Hunt {{ with speed = {speed} "),
        )
    };

    fs::write(&path, with_speed("4.0")).unwrap();
    step_until(&mut hound, |hound| hound.speed() == 4.0);

    fs::write(&path, with_speed("fast")).unwrap();
    step_until(&mut hound, complains_of("hound.fsm:9:31"));
    assert_eq!((states(&hound), hound.speed()), ("Hunt".to_owned(), 4.0));

    fs::remove_file(&path).unwrap();
    step_until(&mut hound, complains_of("there is no such file"));

    fs::write(&path, with_speed("5.0").replace('\n', "\r\n")).unwrap();
    step_until(&mut hound, |hound| hound.speed() == 5.0);
    assert_eq!(
        (hound.blueprint().error(), hound.take_restart()),
        (None, None)
    );

    // Its wait and its var have come through all that.
    assert_eq!(tick(&mut hound, millis(399), &SMELLS), []);
    assert_eq!(
        tick(&mut hound, millis(1), &SMELLS),
        [hound::Action::Bark { at: Some(7) }]
    );
}

#[test]
fn an_import_is_saved_by_renaming_again_and_again() {
    let (folder, mut hound) = hunting();
    for speed in [2.0_f32, 3.0, 4.0] {
        let draft = folder.path().join("base/.dog.fsm.swp");
        fs::write(&draft, BASE.replace("1.0", &format!("{speed:?}"))).unwrap();
        fs::rename(draft, folder.path().join("base/dog.fsm")).unwrap();
        step_until(&mut hound, |hound| hound.speed() == speed);
    }
}

#[test]
fn a_folder_goes_and_comes_back() {
    let (folder, mut hound) = hunting();
    fs::remove_dir_all(folder.path().join("base")).unwrap();
    step_until(&mut hound, complains_of("dog.fsm`: there is no such file"));
    for speed in [2.0_f32, 3.0] {
        write_base(folder.path(), &format!("{speed:?}"));
        step_until(&mut hound, |hound| hound.speed() == speed);
    }
}

#[cfg(unix)]
#[test]
fn a_file_is_edited_behind_a_symbolic_link() {
    let ((folder, mut hound), elsewhere) = (hunting(), TempDir::new().unwrap());
    let link = folder.path().join("base/dog.fsm");
    write_base(elsewhere.path(), "2.0");
    fs::remove_file(&link).unwrap();
    std::os::unix::fs::symlink(elsewhere.path().join("base/dog.fsm"), link).unwrap();
    step_until(&mut hound, |hound| hound.speed() == 2.0);
    write_base(elsewhere.path(), "3.0");
    step_until(&mut hound, |hound| hound.speed() == 3.0);
}

/// A write through a hard link sends no event to the folder, as on a network share.
#[test]
fn an_edit_with_no_event_and_the_same_size_and_time_is_noticed() {
    let ((folder, mut hound), elsewhere) = (hunting(), TempDir::new().unwrap());
    let link = elsewhere.path().join("dog.fsm");
    fs::hard_link(folder.path().join("base/dog.fsm"), &link).unwrap();
    let mut file = fs::File::options().write(true).open(link).unwrap();
    let modified = file.metadata().unwrap().modified().unwrap();
    file.write_all(BASE.replace("1.0", "2.0").as_bytes())
        .unwrap();
    file.set_modified(modified).unwrap();
    step_until(&mut hound, |hound| hound.speed() == 2.0);
}

#[test]
fn a_compiled_machine_hands_over_to_a_live_one() {
    let mut compiled = Hound::new();
    tick(
        &mut compiled,
        FRAME,
        &hound::Inputs {
            scent: Some(2),
            ..SMELLS
        },
    );
    let mut live = Live::from(compiled);
    assert_eq!((live.quarry(), live.blueprint().error()), (Some(2), None));
    assert_eq!(
        tick(&mut live, millis(1000), &SMELLS),
        tick(&mut compiled, millis(1000), &SMELLS)
    );
}

#[test]
fn all_enemies_of_a_kind_share_one_blueprint() {
    use fsm_examples::{Guard, guard};
    let mut guards = [Live::<Guard>::new(), Live::new()];
    let text = "machine Guard { state Rusted {} }";
    guards[0].blueprint().replace(text).unwrap();
    tick(
        &mut guards[1],
        FRAME,
        &guard::Inputs {
            distance: 1.0,
            dx: 0.0,
            dy: 0.0,
        },
    );
    assert_eq!(
        [states(&guards[1]), states(&Live::<Guard>::new())],
        ["Rusted"; 2]
    );
}

#[test]
fn generic_code_needs_no_bound_but_reloadable_and_seeded() {
    use fsm_examples::{Grunt, grunt};
    use fsm_runtime::{Seeded, live::Reloadable, trace::Recorder};

    fn first_actions<M: Reloadable + Seeded>(inputs: &M::Inputs) -> [Vec<M::Action>; 2] {
        let (mut live, mut recorded) = (Vec::new(), Vec::new());
        Live::<M>::seeded(0).start(inputs, |action| live.push(action));
        Recorder::<M>::seeded(0).start(inputs, |action| recorded.push(action));
        [live, recorded]
    }

    let inputs = grunt::Inputs {
        sees: false,
        distance: 9.0,
    };
    let mut compiled = Vec::new();
    Grunt::new().start(&inputs, |action| compiled.push(action));
    assert!(!compiled.is_empty());
    assert_eq!(first_actions::<Grunt>(&inputs), [&compiled[..]; 2]);
}
