//! A machine is no larger than the struct that a careful person would write for it.

use fsm_examples::{Archer, Boss, Brawler, Dragon, Grunt, Guard, Turret};

type State = u8;
type Micros = u32;
type Chance = u64;

#[test]
fn the_reference_enemies_are_small() {
    // Clocks of states that are never active together share one field.
    let grunt = size_of::<(State, bool, Micros)>();
    let brawler = size_of::<(State, bool, i32, [Micros; 2])>();
    let archer = size_of::<(State, bool, i32, [Micros; 3])>();
    let dragon = size_of::<(State, [bool; 2], Micros, Chance)>();
    let boss = size_of::<([State; 2], [Micros; 3], Chance)>();
    let turret = size_of::<(State, bool, [Micros; 2])>();
    let guard = size_of::<([State; 2], bool, Micros)>();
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
