//! A machine is no larger than the struct that a careful person would write for it.

use fsm_examples::{Archer, Boss, Brawler, Dragon, Grunt, Guard, Turret};

type Stopped = bool;
type State = u8;
type Heading = u8;
type Range = f32;
type Micros = u32;
type Chance = u64;

#[test]
fn the_reference_enemies_are_small() {
    // Clocks of states that are never active together share one field.
    let grunt = size_of::<(Stopped, State, bool, Micros)>();
    let brawler = size_of::<(Stopped, State, bool, [i32; 2], [Range; 3], [Micros; 2])>();
    let archer = size_of::<(Stopped, State, bool, [i32; 2], [Range; 2], [Micros; 3])>();
    let dragon = size_of::<(Stopped, State, [bool; 2], Micros, Chance)>();
    let boss = size_of::<(Stopped, [State; 3], bool, [Micros; 3], Chance)>();
    let turret = size_of::<(Stopped, State, bool, [Micros; 2])>();
    let guard = size_of::<(Stopped, [State; 2], bool, Heading, Micros)>();
    assert_eq!(grunt, 8);
    assert_eq!(
        [
            size_of::<Grunt>(),
            size_of::<Brawler>(),
            size_of::<Archer>(),
            size_of::<Dragon>(),
            size_of::<Boss>(),
            size_of::<Turret>(),
            size_of::<Guard>(),
        ],
        [grunt, brawler, archer, dragon, boss, turret, guard]
    );
}
