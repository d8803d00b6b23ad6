//! Plays clips on an `AnimationPlayer`, and hears their ends from it.

use std::marker::PhantomData;
use std::time::Duration;

use bevy_animation::graph::AnimationNodeIndex;
use bevy_animation::{AnimationPlayer, RepeatAnimation};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_time::Time;

use crate::Fsm;
use crate::clips::{Ends, Playing};

/// Has the clips of the `Brain<M>` beside it played on an `AnimationPlayer`.
///
/// That is the entity's own, or else its nearest descendant's, whenever one appears. Each layer's
/// clip plays at the same time, so mask the nodes in the graph.
#[derive(Component)]
pub struct Animated<M: Fsm> {
    nodes: Box<[AnimationNodeIndex]>,
    fade: Duration,
    player: Option<Entity>,
    /// What it has started on that player, and not yet stopped.
    tracks: Vec<Track>,
    machine: PhantomData<M>,
}

struct Track {
    layer: usize,
    node: AnimationNodeIndex,
    is_current: bool,
    weight: f32,
}

impl<M: Fsm> Animated<M> {
    /// Asks for each clip's node in the player's `AnimationGraph`.
    pub fn new(node: impl FnMut(M::Clip) -> AnimationNodeIndex) -> Self {
        Self {
            nodes: M::CLIPS.iter().copied().map(node).collect(),
            fade: Duration::ZERO,
            player: None,
            tracks: Vec::new(),
            machine: PhantomData,
        }
    }

    /// Blends each clip into the next of its layer over this time, in place of a cut.
    #[must_use]
    pub fn with_fade(self, fade: Duration) -> Self {
        Self { fade, ..self }
    }

    fn node(&self, clip: M::Clip) -> AnimationNodeIndex {
        self.nodes[M::clip_info(clip).index]
    }

    fn start_new_clips(&mut self, playing: &mut Playing<M>, player: &mut AnimationPlayer) {
        for (layer, cue) in playing.0.iter_mut().enumerate() {
            if cue.as_ref().is_some_and(|cue| cue.is_shown) {
                continue;
            }
            for track in self.tracks.iter_mut().filter(|it| it.layer == layer) {
                track.is_current = false;
            }
            let Some(cue) = cue else { continue };
            cue.is_shown = true;
            let node = self.node(cue.clip);
            player
                .start(node)
                .set_repeat(match M::clip_info(cue.clip).is_looping {
                    true => RepeatAnimation::Forever,
                    false => RepeatAnimation::Never,
                });
            self.tracks.retain(|it| it.node != node);
            self.tracks.push(Track {
                layer,
                node,
                is_current: true,
                weight: 0.0,
            });
        }
    }

    /// Fades the old clips, and gives each current one the weight that its layer has left.
    fn blend(&mut self, dt: Duration, player: &mut AnimationPlayer) {
        let loss = if self.fade.is_zero() {
            1.0
        } else {
            dt.div_duration_f32(self.fade)
        };
        for track in self.tracks.iter_mut().filter(|it| !it.is_current) {
            track.weight -= loss;
            if track.weight <= 0.0 {
                player.stop(track.node);
            }
        }
        self.tracks.retain(|it| it.is_current || it.weight > 0.0);
        for position in 0..self.tracks.len() {
            let Track {
                layer,
                node,
                is_current,
                ..
            } = self.tracks[position];
            if is_current {
                let fading = self
                    .tracks
                    .iter()
                    .filter(|it| it.layer == layer && !it.is_current);
                self.tracks[position].weight =
                    (1.0 - fading.map(|it| it.weight).sum::<f32>()).max(0.0);
            }
            if let Some(animation) = player.animation_mut(node) {
                animation.set_weight(self.tracks[position].weight);
            }
        }
    }
}

/// A clone looks for a player of its own.
impl<M: Fsm> Clone for Animated<M> {
    fn clone(&self) -> Self {
        Self::new(|clip| self.node(clip)).with_fade(self.fade)
    }
}

pub(crate) fn show<M: Fsm>(
    time: Res<Time>,
    mut enemies: Query<(Entity, &mut Animated<M>, &mut Playing<M>)>,
    mut players: Query<&mut AnimationPlayer>,
    children: Query<&Children>,
) {
    for (entity, mut animated, mut playing) in &mut enemies {
        let animated = animated.bypass_change_detection();
        // A model is spawned once it has loaded, and again when it is reloaded.
        if animated.player.is_none_or(|it| !players.contains(it)) {
            let mut family = [entity]
                .into_iter()
                .chain(children.iter_descendants(entity));
            animated.player = family.find(|&it| players.contains(it));
            animated.tracks.clear();
            playing
                .0
                .iter_mut()
                .flatten()
                .for_each(|cue| cue.is_shown = false);
        }
        if let Some(mut player) = animated.player.and_then(|it| players.get_mut(it).ok()) {
            animated.start_new_clips(&mut playing, &mut player);
            animated.blend(time.delta(), &mut player);
        }
    }
}

pub(crate) fn end_by_player<M: Fsm>(
    mut enemies: Query<(Entity, &Animated<M>, &mut Playing<M>)>,
    players: Query<&AnimationPlayer>,
    mut ends: ResMut<Ends<M>>,
) {
    for (entity, animated, mut playing) in &mut enemies {
        let Some(player) = animated.player.and_then(|it| players.get(it).ok()) else {
            continue;
        };
        for cue in playing
            .0
            .iter_mut()
            .flatten()
            .filter(|cue| cue.will_end && cue.is_shown)
        {
            // One that the game has stopped would otherwise leave its state waiting for ever.
            if (player.animation(animated.node(cue.clip))).is_none_or(|it| it.is_finished()) {
                cue.will_end = false;
                ends.0.push((entity, cue.clip));
            }
        }
    }
}

/// Stops the nodes of an `Animated` that is about to go, or they would blend with whatever is next.
pub(crate) fn release<M: Fsm>(
    discard: On<Discard, Animated<M>>,
    enemies: Query<&Animated<M>, Allow<Disabled>>,
    mut players: Query<&mut AnimationPlayer, Allow<Disabled>>,
) {
    if let Ok(animated) = enemies.get(discard.entity)
        && let Some(mut player) = animated.player.and_then(|it| players.get_mut(it).ok())
    {
        for track in &animated.tracks {
            player.stop(track.node);
        }
    }
}
