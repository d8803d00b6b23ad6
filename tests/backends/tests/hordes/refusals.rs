use super::*;

fsm_runtime::fsm! {
    machine Lamp {
        input dark: bool
        input near: bool
        state Off { when dark && near -> On }
        state On { when !near -> Off }
    }
}

fn refusal(work: impl FnOnce()) -> String {
    let panic = catch_unwind(AssertUnwindSafe(work)).expect_err("it must panic");
    *panic.downcast().expect("the message is formatted")
}

#[test]
fn unequal_lengths_panic_before_any_enemy_is_touched() {
    let mut lamps = [Lamp::new(); 300];
    let (dark, near) = (true, true);
    let inputs = [lamp::Inputs { dark, near }; 299];
    let message = refusal(|| Lamp::tick_all(&mut lamps, Duration::ZERO, &inputs, |_, _| {}));
    assert_eq!(message, "there are 300 enemies, but inputs for 299");
    assert_eq!(lamps, [Lamp::new(); 300]);

    let mut crowd: lamp::Crowd = lamps.into_iter().collect();
    let (dark, near) = (&[true; 300], &[true; 301]);
    let message = refusal(|| crowd.tick(Duration::ZERO, lamp::Columns { dark, near }, |_, _| {}));
    assert_eq!(message, "there are 300 enemies, but inputs for 301");
    assert!(crowd.iter().eq(lamps));
}

#[test]
fn a_crowd_has_nothing_beyond_its_length() {
    let mut crowd: lamp::Crowd = [Lamp::new(); 3].into_iter().collect();
    crowd.swap_remove(0);
    let message = refusal(|| _ = crowd.get(2));
    assert_eq!(message, "there are 2 enemies, so none has the index 2");
}
