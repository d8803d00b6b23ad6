use glam::vec2;
use pit_sim::map::{Map, Tile};

const ROOM: &str = "\
#######
#A.#.B#
#..#..#
#.....#
#S#####";

#[test]
fn a_ruin_blocks_the_view_but_not_the_way() {
    let map = Map::new(ROOM);
    let (mut at, goal) = (map.place(b'A'), map.place(b'B'));
    assert!(!map.in_view(at, goal));
    for _ in 0..100 {
        let way = map.way(at, goal).unwrap() - at;
        at = map.slide(at, way.clamp_length_max(0.1), Tile::bars_enemies);
    }
    assert!(at.distance(goal) < 0.01, "stuck at {at}");
}

#[test]
fn a_view_ends_at_the_wall_in_every_direction() {
    let map = Map::new(ROOM);
    for (x, y, length) in [
        (1.0, 0.0, 1.5),
        (-1.0, 0.0, 0.5),
        (0.0, -1.0, 0.5),
        (0.0, 1.0, 3.5),
    ] {
        assert!((map.view(map.place(b'A'), vec2(x, y), 9.0) - length).abs() < 0.01);
    }
}

#[test]
fn no_shove_goes_through_a_wall() {
    let map = Map::new(ROOM);
    let end = map.slide(map.place(b'A'), vec2(30.0, 0.0), Tile::is_ruin);
    assert!(end.x < 3.0);
}

#[test]
fn enemies_have_no_way_into_a_shrine() {
    let map = Map::new(ROOM);
    assert_eq!(map.way(map.place(b'A'), map.place(b'S')), None);
}
