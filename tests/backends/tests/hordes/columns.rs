use super::*;

fsm_runtime::fsm! {
    machine Sentry {
        input distance: f32
        input reach: f32
        input alarm: bool
        var heat: f32
        cooldown rest = 1000s
        action fire(distance: f32)
        update { heat = max(heat - secs(dt), 0.0) }
        state Watch { when (distance < reach || alarm) && ready(rest) -> Aim }
        state Aim { after 700s -> Watch { fire(distance)  start(rest)  heat += 900.0 } }
    }
}

/// Ticks a crowd in parts, each on a thread, with one `reach` and one `alarm` for all.
fn compare(each: &mut [Sentry], crowd: &mut sentry::Crowd, dt: Duration, rng: &mut Rng) -> usize {
    let distance = Vec::from_iter(each.iter().map(|_| rng.f32()));
    let (reach, alarm) = (rng.f32(), rng.u8(..8) == 0);
    let mut expected = Vec::new();
    for (enemy, (machine, &distance)) in each.iter_mut().zip(&distance).enumerate() {
        let inputs = sentry::Inputs {
            distance,
            reach,
            alarm,
        };
        machine.tick(dt, &inputs, |action| expected.push((enemy, action)));
    }
    let columns = sentry::Columns {
        distance: &distance,
        reach: &[reach],
        alarm: &[alarm],
    };
    let count = rng.usize(1..5);
    let found = std::thread::scope(|scope| {
        let threads = Vec::from_iter(crowd.parts(count).map(|mut part| {
            scope.spawn(move || {
                let (mut found, range) = (Vec::new(), part.range());
                part.tick(dt, columns, |enemy, action| found.push((enemy, action)));
                assert!(found.iter().all(|it| range.contains(&it.0)));
                found
            })
        }));
        assert!(threads.len() <= count);
        Vec::from_iter(threads.into_iter().flat_map(|it| it.join().unwrap()))
    });
    assert_same(&found, &expected, "actions");
    assert_same(&Vec::from_iter(crowd.iter()), each, "machines");
    expected.len()
}

/// The ticks add up to hours, and some are longer than a block can owe its timers.
#[test]
fn parts_on_threads_and_lone_values_change_nothing() {
    let mut rng = Rng::with_seed(2);
    for size in SIZES {
        let mut each = vec![Sentry::new(); size];
        let mut crowd = each.iter().copied().collect();
        let ticks = (0..40).map(|_| {
            let dt = Duration::from_secs(draw(&[0, 1, 90, 400, 1073, 1074, 5000], &mut rng));
            compare(&mut each, &mut crowd, dt, &mut rng)
        });
        assert!(ticks.sum::<usize>() >= size);
    }
}

#[test]
fn a_crowd_keeps_its_machines_as_it_shrinks_and_grows() {
    let (mut each, mut crowd, mut rng) = (Vec::new(), sentry::Crowd::new(), Rng::with_seed(3));
    for size in [300, 40, 20, 70, 0, 64] {
        while each.len() != size {
            if each.len() < size {
                each.push(Sentry::new());
                crowd.push(Sentry::new());
            } else {
                let enemy = rng.usize(..each.len());
                let counted = allocation_counter::measure(|| {
                    assert_eq!(crowd.swap_remove(enemy), each.swap_remove(enemy));
                });
                assert_eq!(counted.count_total, 0);
            }
            compare(&mut each, &mut crowd, Duration::from_secs(150), &mut rng);
        }
    }
}
