//! The feature `dev`: texts from Bevy's assets, and enemies on offer to the studio.

use std::io;
use std::marker::PhantomData;
use std::path::Path;

use bevy_app::{App, First, Startup};
use bevy_asset::io::Reader;
use bevy_asset::{
    Asset, AssetApp, AssetEvent, AssetLoader, AssetPlugin, AssetServer, Assets, Handle, LoadContext,
};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;
use fsm_runtime::live::Blueprint;
use fsm_runtime::studio;

use crate::{Brain, Fsm, Studio};

/// The contents of a `.fsm` file.
#[derive(Asset, TypePath)]
struct Source(Vec<u8>);

#[derive(TypePath)]
struct SourceLoader;

/// The files of `M` that are assets, each with the path that it was compiled from.
#[derive(Resource)]
struct Sources<M: Fsm>(Vec<(Handle<Source>, &'static Path)>, PhantomData<M>);

impl AssetLoader for SourceLoader {
    type Asset = Source;
    type Settings = ();
    type Error = io::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        _: &mut LoadContext<'_>,
    ) -> io::Result<Source> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(Source(bytes))
    }

    fn extensions(&self) -> &[&str] {
        &["fsm"]
    }
}

pub(crate) fn offer<M: Fsm>(app: &mut App) {
    app.init_resource::<Studio>()
        .add_systems(Startup, connect)
        .add_systems(First, name::<M>);
}

/// Loads those of the machine's files that are in the folder of assets. The runtime watches the rest.
pub(crate) fn load_sources<M: Fsm>(app: &mut App) {
    let Some(folder) =
        (app.get_added_plugins::<AssetPlugin>().first()).map(|it| it.file_path.clone())
    else {
        return;
    };
    if !app.world().contains_resource::<Assets<Source>>() {
        app.init_asset::<Source>()
            .register_asset_loader(SourceLoader);
    }
    let server = app.world().resource::<AssetServer>();
    let load = |path: &'static Path| Some((server.load(path.strip_prefix(&folder).ok()?), path));
    let sources = Sources::<M>(
        Blueprint::<M>::files().filter_map(load).collect(),
        PhantomData,
    );
    app.insert_resource(sources).add_systems(First, supply::<M>);
}

fn supply<M: Fsm>(
    mut events: MessageReader<AssetEvent<Source>>,
    sources: Res<Sources<M>>,
    assets: Res<Assets<Source>>,
) {
    for event in events.read() {
        for (handle, path) in &sources.0 {
            if (event.is_added(handle) || event.is_modified(handle))
                && let Some(Source(bytes)) = assets.get(handle)
            {
                Blueprint::<M>::supply(path, bytes);
            }
        }
    }
}

fn connect(place: Res<Studio>) {
    match *place {
        Studio::AtUsualPort => studio::connect(),
        Studio::AtPort(port) => studio::connect_at(port),
        Studio::Off => {}
    }
}

type Unnamed<'w, 's, M> =
    Query<'w, 's, (NameOrEntity, &'static mut Brain<M>), Or<(Added<Brain<M>>, Changed<Name>)>>;

fn name<M: Fsm>(enemies: Unnamed<M>) {
    for (name, mut brain) in enemies {
        M::mind_mut(&mut brain.bypass_change_detection().mind).offer_as(name.to_string());
    }
}
