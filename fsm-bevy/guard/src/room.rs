//! The floor, the walls, and what those who walk there have in common.

use avian2d::prelude::*;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

/// The centre and size of each wall.
const WALLS: [(Vec2, Vec2); 8] = [
    (vec2(0.0, 240.0), vec2(840.0, 16.0)),
    (vec2(0.0, -240.0), vec2(840.0, 16.0)),
    (vec2(412.0, 0.0), vec2(16.0, 480.0)),
    (vec2(-412.0, 0.0), vec2(16.0, 480.0)),
    (vec2(-60.0, 0.0), vec2(24.0, 180.0)),
    (vec2(90.0, 90.0), vec2(56.0, 56.0)),
    (vec2(-280.0, 110.0), vec2(110.0, 24.0)),
    (vec2(-290.0, -100.0), vec2(56.0, 56.0)),
];

pub fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(Color::srgb_u8(18, 20, 26)))
        .add_systems(Startup, spawn);
}

/// It stops feet and sight.
#[derive(Component)]
pub struct Wall;

/// A round body that walls stop.
pub fn walker(place: Vec2, radius: f32) -> impl Bundle {
    (
        RigidBody::Dynamic,
        Collider::circle(radius),
        LockedAxes::ROTATION_LOCKED,
        TransformInterpolation,
        Transform::from_translation(place.extend(3.0)),
        Visibility::default(),
    )
}

/// Makes flat shapes of one colour.
#[derive(SystemParam)]
pub struct Shapes<'w> {
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: ResMut<'w, Assets<ColorMaterial>>,
}

type Shape = (Transform, Mesh2d, MeshMaterial2d<ColorMaterial>);

impl Shapes<'_> {
    pub fn at(&mut self, place: Vec3, shape: impl Into<Mesh>, colour: Color) -> Shape {
        (
            Transform::from_translation(place),
            Mesh2d(self.meshes.add(shape)),
            MeshMaterial2d(self.materials.add(colour)),
        )
    }
}

fn spawn(mut commands: Commands) {
    commands.spawn(Camera2d);
    for column in 0..14 {
        for row in 0..8 {
            let size = vec2(58.0, 58.0);
            let centre = (vec2(column as f32, row as f32) - vec2(6.5, 3.5)) * size;
            commands.spawn((
                Sprite::from_color(Color::srgb_u8(36, 41, 52), size - 2.0),
                Transform::from_translation(centre.extend(0.0)),
            ));
        }
    }
    for (centre, size) in WALLS {
        commands.spawn((
            Wall,
            RigidBody::Static,
            Collider::rectangle(size.x, size.y),
            Sprite::from_color(Color::srgb_u8(104, 113, 134), size),
            Transform::from_translation(centre.extend(2.0)),
        ));
    }
}
