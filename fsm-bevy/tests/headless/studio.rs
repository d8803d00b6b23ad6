//! Enemies on offer, to a stand-in for `fsm studio`.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use bevy::prelude::*;
use fsm_bevy::Studio;
use fsm_bevy::prelude::*;

use crate::game::Game;

fsm! {
    machine Heron {
        event splash(size: i32)
        state Stand { on splash(size) if size > 3 -> Fly }
        state Fly { after 1s -> Stand }
    }
}

/// Gives its port and the game's reports. It keeps the port for as long as the game may call.
fn listen() -> (u16, Receiver<String>) {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let port = listener.local_addr().unwrap().port();
    let (sender, reports) = mpsc::channel();
    thread::spawn(move || {
        for stream in listener.incoming() {
            let mut stream = BufReader::new(stream.unwrap());
            while answer(&mut stream, &sender).is_ok() {}
        }
    });
    (port, reports)
}

fn answer(stream: &mut BufReader<TcpStream>, reports: &Sender<String>) -> io::Result<()> {
    let head = stream.by_ref().lines().map_while(Result::ok);
    let length = (head.take_while(|line| !line.is_empty()))
        .filter_map(|line| line.strip_prefix("Content-Length: ")?.parse().ok())
        .last();
    let body = stream.take(length.ok_or(io::ErrorKind::UnexpectedEof)?);
    _ = reports.send(io::read_to_string(body)?);
    let orders = r#"{"CarryOn":null}"#;
    let head = format!("HTTP/1.1 200 OK\r\nContent-Length: {}", orders.len());
    write!(stream.get_mut(), "{head}\r\n\r\n{orders}")
}

#[test]
fn it_lists_enemies_by_name_and_follows_the_one_that_is_watched() {
    let (port, reports) = listen();
    let place = move |app: &mut App| _ = app.insert_resource(Studio::AtPort(port));
    let mut game = Game::new((place, FsmPlugin::<Heron>::new()));
    let mut heard = String::new();
    let mut hear = |game: &mut Game, text: &str| {
        game.step_until(|_| {
            heard.extend(reports.try_iter());
            heard.contains(text)
        });
    };
    let offer = |name: &str| format!(r#"{{"machine":"Heron","name":"{name}"}}"#);

    let nameless = game.spawn(Brain::new(Heron::new()));
    let heron = game.spawn((Brain::new(Heron::new()), Name::new("Grey")));
    hear(&mut game, &offer(&nameless.to_string()));
    hear(&mut game, &offer("Grey"));
    game.entity(heron).insert(Name::new("Old Grey"));
    hear(&mut game, &offer("Old Grey"));

    game.get_mut::<Brain<Heron>>(heron).watch_in_studio();
    hear(&mut game, r#""why":"Picked""#);
    game.tell::<Heron>(heron, heron::Event::Splash { size: 41 });
    hear(&mut game, "send splash(41)");
    game.entity(heron).despawn();
    hear(&mut game, "Despawned");
    // No step has made it seem another enemy.
    assert_eq!(heard.matches(r#""Began""#).count(), 1);
}
