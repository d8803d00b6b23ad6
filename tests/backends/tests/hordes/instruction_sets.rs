use fsm_runtime::Columnar;
use fsm_runtime::fast::{Driven, Level, Tables, tick_all_at, tick_each, tick_part_at};

use super::*;

// Between them they have moves with no action, with constant ones and with computed ones. The
// first is short enough to be sensed in words, and the second is not.
fsm_runtime::fsm! {
    machine Imp {
        input near: bool
        input range: f32
        action hiss()
        action spit(range: f32)

        state Rest { when near -> Rear }
        state Rear { loop rear  when range > 0.5 -> Spit { spit(range) }  when !near -> Rest }
        state Spit { every 30ms { hiss() }  when !near -> Rest { hiss(); hiss() } }
    }

    machine Ogre extends Imp {
        var blows: i32
        var reach: f32
        event struck
        action boast(blows: i32)

        on struck { boast(blows) }
        extend state Spit { after 50ms { blows += 1; reach = range; raise struck } }
    }
}

/// The least that the target has, AVX2 if the processor has it, and the best that it has.
fn levels() -> impl Iterator<Item = Level> {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let avx2 = Level::new().as_avx2().map(Level::Avx2);
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let avx2 = None;
    [Level::baseline(), Level::new()].into_iter().chain(avx2)
}

type Game<'a, M> = dyn FnMut(usize, <M as fsm_runtime::Machine>::Action) + 'a;

fn compare<M: Columnar + for<'a> Driven<Game<'a, M>> + Default>(
    inputs: fn(bool, f32) -> M::Inputs,
    columns: impl for<'a> Fn(&'a [bool], &'a [f32]) -> M::Columns<'a>,
) {
    const COUNT: usize = 2100;
    let (dt, mut rng) = (Duration::from_millis(20), Rng::with_seed(1));
    let (mut machines, mut count) = (vec![M::default(); COUNT], 0);
    for _ in 0..12 {
        let near: Vec<_> = (0..COUNT).map(|_| rng.u8(..4) > 0).collect();
        let range: Vec<_> = (0..COUNT).map(|_| rng.f32()).collect();
        let inputs: Vec<_> = (0..COUNT).map(|it| inputs(near[it], range[it])).collect();
        let (before, mut expected) = (machines.clone(), Vec::new());
        for (enemy, machine) in machines.iter_mut().enumerate() {
            machine.tick(dt, &inputs[enemy], |action| expected.push((enemy, action)));
        }
        count += expected.len();

        let check = |place: &str, tick: &dyn Fn(Vec<M>, Act<M>)| {
            let mut found = Vec::new();
            tick(before.clone(), &mut |enemy, action| {
                found.push((enemy, action))
            });
            assert_same(&found, &expected, place);
        };
        check("no vectors", &|mut all, act| {
            tick_each(&mut all, dt, &inputs, act)
        });
        for level in levels() {
            check(&format!("tick_all with {level:?}"), &|mut all, act| {
                tick_all_at(|| level, &mut all, dt, &inputs, act);
            });
            check(&format!("Crowd with {level:?}"), &|all, act| {
                let (mut crowd, columns) = (Crowd::from_iter(all), columns(&near, &range));
                tick_part_at(|| level, &mut crowd.whole(), dt, columns, act);
            });
        }
    }
    assert!(count > COUNT, "{count}");
}

#[test]
fn actions_come_as_from_ticking_one_by_one() {
    compare::<Imp>(
        |near, range| imp::Inputs { near, range },
        |near, range| imp::Columns { near, range },
    );
    compare::<Ogre>(
        |near, range| ogre::Inputs { near, range },
        |near, range| ogre::Columns { near, range },
    );
    assert!(Imp::IN_TURN > 0 && Imp::common_actions(0).as_ref().len() > 1);
}
