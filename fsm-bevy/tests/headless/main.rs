//! The plugin as a game uses it, with no window.
use bevy::prelude::*;
use fsm_bevy::prelude::*;
fsm!(
    "../examples/enemies/grunt.fsm",
    "../examples/enemies/boss.fsm",
    "../examples/enemies/guard.fsm"
);
mod squad {
    fsm_bevy::fsm!(
        "../examples/enemies/mage.fsm",
        "../examples/enemies/fighter.fsm",
        "../examples/enemies/squad.fsm"
    );
}
fsm! { machine Avenger {
        type Foe = Option<Entity>
        pub var foe: Foe
        input by: Foe
        query reach(whom: Foe, index: i32): f32
        action chase(whom: Foe)
        state Calm { when reach(by, 1) < 1.0 -> Angry { foe = by } }
        state Angry { enter { chase(foe) }  after 5s -> Calm }
} }
#[derive(bevy::ecs::system::SystemParam)]
struct Eyes<'w, 's> {
    _q: Query<'w, 's, &'static Name>,
}
impl avenger::Queries for Eyes<'_, '_> {
    fn reach(&mut self, _: Entity, _: Option<Entity>, _: i32) -> f32 {
        0.0
    }
}
#[test]
fn smoke() {
    let mut app = App::new();
    app.insert_resource(fsm_bevy::Studio::Off);
    app.add_plugins((
        MinimalPlugins,
        FsmPlugin::<Grunt>::new().in_schedule(Update),
        FsmPlugin::<Avenger, Eyes>::new().in_schedule(Update),
    ));
    let e = app
        .world_mut()
        .spawn((Brain::new(Avenger::new()), avenger::Inputs { by: None }))
        .id();
    app.update();
    assert!(app.world().get::<Brain<Avenger>>(e).unwrap().in_angry());
}
