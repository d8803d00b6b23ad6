//! Clips on Bevy's own `AnimationPlayer`.

use bevy::animation::{ActiveAnimation, AnimationPlugin};
use bevy::prelude::*;
use fsm_bevy::prelude::*;

use crate::game::{Game, STEP};
use archer::{Clip, Event};

fsm! {
    machine Archer {
        input runs: bool
        event shoot
        event twitch

        region Arms {
            on shoot -> Shoot
            state Rest { on twitch -> Wait }
            state Shoot { play shoot  on anim_end -> Rest }
            state Wait { after 120ms -> Shake }
            state Shake { loop shake  after 20ms -> Wait }
        }
        region Legs {
            state Walk { loop walk  when runs -> Run }
            state Run { loop run  when !runs -> Walk }
        }
    }
}

const CLIPS: [Clip; 4] = [Clip::Shoot, Clip::Shake, Clip::Walk, Clip::Run];

/// An archer, and the entity that has his player. Each clip lasts 2.5 steps.
struct Stage {
    game: Game,
    archer: Entity,
    model: Entity,
    graph: AnimationGraphHandle,
    nodes: Vec<AnimationNodeIndex>,
}

impl Stage {
    fn without_player() -> Self {
        let assets = AssetPlugin {
            watch_for_changes_override: Some(false),
            ..default()
        };
        let mut game = Game::new((assets, AnimationPlugin, FsmPlugin::<Archer>::new()));
        let mut clip = AnimationClip::default();
        clip.set_duration(2.5 * STEP.as_secs_f32());
        let clip = game.world_mut().add_asset(clip);
        let (graph, nodes) = AnimationGraph::from_clips(vec![clip; CLIPS.len()]);
        let graph = AnimationGraphHandle(game.world_mut().add_asset(graph));
        let archer = game.spawn(Brain::new(Archer::new()));
        let mut stage = Self {
            game,
            archer,
            model: archer,
            graph,
            nodes,
        };
        stage.insert(stage.animated());
        stage
    }

    /// With the player on the archer himself.
    fn new() -> Self {
        let mut stage = Self::without_player();
        stage.insert((AnimationPlayer::default(), stage.graph.clone()));
        stage
    }

    fn insert(&mut self, bundle: impl Bundle) {
        self.game.entity(self.archer).insert(bundle);
    }

    fn spawn_model(&mut self) {
        let holder = self.game.spawn(ChildOf(self.archer));
        let player = (AnimationPlayer::default(), self.graph.clone());
        self.model = self.game.spawn((player, ChildOf(holder)));
    }

    fn animated(&self) -> Animated<Archer> {
        Animated::new(|clip| self.node(clip))
    }

    fn node(&self, clip: Clip) -> AnimationNodeIndex {
        self.nodes[CLIPS.iter().position(|&it| it == clip).unwrap()]
    }

    fn animation(&self, clip: Clip) -> Option<&ActiveAnimation> {
        let player = self.game.get::<AnimationPlayer>(self.model);
        player.animation(self.node(clip))
    }

    /// Takes a step, and gives what is then on the player, with the weights.
    fn step(&mut self) -> Vec<(Clip, f32)> {
        self.game.update();
        let weighed = |clip| Some((clip, self.animation(clip)?.weight()));
        CLIPS.into_iter().filter_map(weighed).collect()
    }

    fn tell(&mut self, event: Event) {
        self.game.tell::<Archer>(self.archer, event);
    }

    /// How many of the next twenty steps leave him shooting.
    fn steps_of_shooting(&mut self) -> usize {
        let mut shoots = || {
            self.game.update();
            self.game.brain::<Archer>(self.archer).in_shoot()
        };
        (0..20).filter(|_| shoots()).count()
    }
}

const WALK: (Clip, f32) = (Clip::Walk, 1.0);
const SHOOT: (Clip, f32) = (Clip::Shoot, 1.0);

#[test]
fn a_loop_goes_round_until_the_next_clip_of_its_layer() {
    let mut stage = Stage::new();
    stage.game.steps(7);
    assert_eq!(stage.step(), [WALK]);
    assert_eq!(stage.animation(Clip::Walk).unwrap().completions(), 3);
    stage.insert(archer::Inputs { runs: true });
    assert_eq!(stage.step(), [(Clip::Run, 1.0)]);
}

#[test]
fn layers_play_together_and_an_end_comes_back() {
    let mut stage = Stage::new();
    stage.tell(Event::Shoot);
    for _ in 0..3 {
        assert_eq!(stage.step(), [SHOOT, WALK]);
    }
    assert_eq!(stage.step(), [WALK]);
    assert!(stage.game.brain::<Archer>(stage.archer).in_rest());
    assert_eq!(stage.animation(Clip::Walk).unwrap().completions(), 1);
}

#[test]
fn a_clip_that_is_played_again_begins_again() {
    let mut stage = Stage::new();
    stage.tell(Event::Shoot);
    stage.game.steps(2);
    stage.tell(Event::Shoot);
    assert_eq!(stage.steps_of_shooting(), 3);
}

#[test]
fn the_end_follows_the_player_s_speed() {
    let mut stage = Stage::new();
    stage.tell(Event::Shoot);
    stage.step();
    let node = stage.node(Clip::Shoot);
    let mut player = stage.game.get_mut::<AnimationPlayer>(stage.model);
    player.animation_mut(node).unwrap().set_speed(0.2);
    assert_eq!(stage.steps_of_shooting(), 8);
}

#[test]
fn a_clip_that_the_game_stops_has_ended() {
    let mut stage = Stage::new();
    stage.tell(Event::Shoot);
    stage.step();
    let mut player = stage.game.get_mut::<AnimationPlayer>(stage.model);
    player.stop_all();
    assert_eq!(stage.steps_of_shooting(), 0);
}

#[test]
fn clips_wait_for_a_player_that_appears_late_on_a_descendant() {
    let mut stage = Stage::without_player();
    stage.tell(Event::Shoot);
    assert_eq!(stage.steps_of_shooting(), 20);
    stage.spawn_model();
    assert_eq!(stage.step(), [SHOOT, WALK]);
    assert_eq!(stage.steps_of_shooting(), 2);
}

#[test]
fn a_model_that_is_spawned_again_gets_the_current_clips() {
    let mut stage = Stage::without_player();
    for _ in 0..2 {
        stage.spawn_model();
        assert_eq!(stage.step(), [WALK]);
        stage.game.entity(stage.model).despawn();
    }
}

#[test]
fn a_fade_shifts_the_weight_within_one_layer() {
    let mut stage = Stage::new();
    stage.insert(stage.animated().with_fade(4 * STEP));
    assert_eq!(stage.step(), [WALK]);
    stage.insert(archer::Inputs { runs: true });
    stage.tell(Event::Shoot);
    for run in [0.25, 0.5, 0.75] {
        let blend = [SHOOT, (Clip::Walk, 1.0 - run), (Clip::Run, run)];
        assert_eq!(stage.step(), blend);
    }
    assert_eq!(stage.step(), [(Clip::Shoot, 0.75), (Clip::Run, 1.0)]);
}

#[test]
fn a_loop_that_is_entered_and_left_within_a_step_is_not_left_playing() {
    let mut stage = Stage::new();
    stage.tell(Event::Twitch);
    for _ in 0..2 {
        assert_eq!(stage.step(), [WALK]);
    }
}

#[test]
fn a_new_animated_stops_the_nodes_of_the_old() {
    let mut stage = Stage::new();
    assert_eq!(stage.step(), [WALK]);
    let run = stage.node(Clip::Run);
    stage.insert(Animated::<Archer>::new(|_| run));
    assert_eq!(stage.step(), [(Clip::Run, 1.0)]);
}

#[test]
fn removing_the_brain_stops_its_clips() {
    let mut stage = Stage::new();
    assert_eq!(stage.step(), [WALK]);
    stage.game.entity(stage.archer).remove::<Brain<Archer>>();
    assert_eq!(stage.step(), []);
}

#[test]
fn lengths_decide_the_ends_while_the_player_shows_the_clips() {
    let mut stage = Stage::new();
    let lengths = ClipLengths::<Archer>::new(|_| 7 * STEP);
    stage.game.insert_resource(lengths);
    stage.tell(Event::Shoot);
    assert_eq!(stage.step(), [SHOOT, WALK]);
    assert_eq!(stage.steps_of_shooting(), 6);
}
