//! The guard's clips. A game would load them from a model.

use bevy::animation::{AnimationTargetId, animated_field};
use bevy::prelude::*;

use crate::guard::Clip;

/// What a clip moves. No two layers share a part, so the graph needs no masks.
#[derive(Clone, Copy, Debug)]
pub enum Part {
    Body,
    Spear,
}

impl Part {
    pub fn id(self) -> AnimationTargetId {
        AnimationTargetId::from_name(&Name::new(format!("{self:?}")))
    }
}

pub fn build(clip: Clip) -> AnimationClip {
    let rest = Transform::IDENTITY;
    let turn = |angle| Transform::from_rotation(Quat::from_rotation_z(angle));
    let grow = |scale| Transform::from_scale(Vec3::splat(scale));
    let reach = |x| turn(0.45).with_translation(Vec3::X * x);
    let sway = |angle: f32| [rest, turn(angle), rest, turn(-angle), rest];
    match clip {
        Clip::Walk => through(Part::Body, 0.9, &sway(0.2)),
        Clip::Run => through(Part::Body, 0.4, &sway(0.4)),
        Clip::Look => through(Part::Body, 2.0, &sway(1.1)),
        Clip::Jump => through(Part::Body, 0.6, &[rest, grow(1.5), grow(0.9), rest]),
        Clip::Carry => through(Part::Spear, 1.8, &sway(0.08)),
        Clip::Thrust => through(Part::Spear, 0.3, &[rest, reach(-24.0), reach(12.0)]),
        Clip::Recover => through(Part::Spear, 0.6, &[reach(12.0), rest]),
    }
}

/// A clip that takes a part through evenly spaced poses.
fn through(part: Part, seconds: f32, poses: &[Transform]) -> AnimationClip {
    let mut clip = AnimationClip::default();
    let translation = keyframes(seconds, poses, |pose| pose.translation);
    let rotation = keyframes(seconds, poses, |pose| pose.rotation);
    let scale = keyframes(seconds, poses, |pose| pose.scale);
    clip.add_curve_to_target(
        part.id(),
        AnimatableCurve::new(animated_field!(Transform::translation), translation),
    );
    clip.add_curve_to_target(
        part.id(),
        AnimatableCurve::new(animated_field!(Transform::rotation), rotation),
    );
    clip.add_curve_to_target(
        part.id(),
        AnimatableCurve::new(animated_field!(Transform::scale), scale),
    );
    clip
}

fn keyframes<T: Animatable>(
    seconds: f32,
    poses: &[Transform],
    field: fn(&Transform) -> T,
) -> AnimatableKeyframeCurve<T> {
    let gap = seconds / (poses.len() - 1) as f32;
    let times = (0..).map(|index| index as f32 * gap);
    AnimatableKeyframeCurve::new(times.zip(poses.iter().map(field)))
        .expect("a clip has two poses or more")
}
