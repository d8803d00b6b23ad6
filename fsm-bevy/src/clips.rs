//! Which clips each enemy is playing, and their ends by a table of lengths.

use std::marker::PhantomData;
use std::time::Duration;

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_time::Time;
use smallvec::SmallVec;

use crate::events::Outbox;
use crate::{Brain, Fsm};

/// How long each clip of `M` lasts. While this resource is there, it decides when clips end.
#[derive(Resource)]
pub struct ClipLengths<M: Fsm>(Box<[Duration]>, PhantomData<M>);

impl<M: Fsm> ClipLengths<M> {
    /// Asks for the length of each clip. That of one that loops is ignored.
    pub fn new(length: impl FnMut(M::Clip) -> Duration) -> Self {
        Self(M::CLIPS.iter().copied().map(length).collect(), PhantomData)
    }

    /// The length of a clip.
    pub fn of(&self, clip: M::Clip) -> Duration {
        self.0[M::clip_info(clip).index]
    }
}

/// The current clip of each layer.
#[derive(Component)]
pub(crate) struct Playing<M: Fsm>(pub SmallVec<[Option<Cue<M>>; 1]>);

/// One playing of a clip.
pub(crate) struct Cue<M: Fsm> {
    pub clip: M::Clip,
    played: Duration,
    /// Whether its end is still to be sent.
    pub will_end: bool,
    #[cfg(feature = "animation")]
    pub is_shown: bool,
}

/// The ends that the next step sends. An enemy's are side by side.
#[derive(Resource)]
pub(crate) struct Ends<M: Fsm>(pub Vec<(Entity, M::Clip)>);

impl<M: Fsm> Default for Playing<M> {
    fn default() -> Self {
        let layers = M::CLIPS.iter().map(|&clip| M::clip_info(clip).layer + 1);
        Self((0..layers.max().unwrap_or(0)).map(|_| None).collect())
    }
}

impl<M: Fsm> Cue<M> {
    fn new(clip: M::Clip) -> Self {
        Self {
            clip,
            played: Duration::ZERO,
            will_end: !M::clip_info(clip).is_looping,
            #[cfg(feature = "animation")]
            is_shown: false,
        }
    }
}

impl<M: Fsm> Playing<M> {
    /// Makes each layer's clip the brain's current one.
    fn follow(&mut self, brain: &Brain<M>) {
        for (layer, current) in M::current_clips(brain) {
            if self.0[layer].as_ref().map(|cue| cue.clip) != current {
                self.0[layer] = current.map(Cue::new);
            }
        }
    }
}

type Enemies<'w, 's, M, F = ()> = Query<'w, 's, (&'static Brain<M>, &'static mut Playing<M>), F>;
type AllAndChanged<'w, 's, M> = (Enemies<'w, 's, M>, Enemies<'w, 's, M, Changed<Brain<M>>>);

/// Follows what the step played, and then the brains, which a load or a rollback changes in silence.
pub(crate) fn cue<M: Fsm>(outbox: Res<Outbox<M>>, mut enemies: ParamSet<AllAndChanged<M>>) {
    let mut all = enemies.p0();
    let acts = if outbox.is_changed() {
        &outbox.0[..]
    } else {
        &[]
    };
    for act in acts {
        if let Some(clip) = M::clip_played_by(act.action)
            && let Ok((brain, mut playing)) = all.get_mut(act.entity)
        {
            playing.0[M::clip_info(clip).layer] = Some(Cue::new(clip));
            // The step may have gone on, back to a state that has no clip.
            playing.follow(brain);
        }
    }
    for (brain, mut playing) in &mut enemies.p1() {
        playing.follow(brain);
    }
}

pub(crate) fn end_by_length<M: Fsm>(
    time: Res<Time>,
    lengths: Res<ClipLengths<M>>,
    mut enemies: Query<(Entity, &mut Playing<M>), With<Brain<M>>>,
    mut ends: ResMut<Ends<M>>,
) {
    for (entity, mut playing) in &mut enemies {
        let cues = playing.bypass_change_detection().0.iter_mut().flatten();
        for cue in cues.filter(|cue| cue.will_end) {
            cue.played += time.delta();
            if cue.played >= lengths.of(cue.clip) {
                cue.will_end = false;
                ends.0.push((entity, cue.clip));
            }
        }
    }
}

/// A new brain's clips start from their beginnings, even if the old one's were the same.
pub(crate) fn forget<M: Fsm>(
    discard: On<Discard, Brain<M>>,
    mut enemies: Query<&mut Playing<M>, Allow<Disabled>>,
) {
    if let Ok(mut playing) = enemies.get_mut(discard.entity) {
        *playing = Playing::default();
    }
}
