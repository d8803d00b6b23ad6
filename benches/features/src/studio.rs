//! What it costs a horde to be on offer to the studio, with one of it watched.

use std::error::Error;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::mpsc::{Sender, channel};
use std::thread;
use std::time::Duration;

use fsm_runtime::studio::{Offerable, Offered, connect_at};

use crate::horde::{COUNT, ROUNDS, WARM_UP_ROUNDS, measure};

/// The first of a horde is the one that is watched.
pub fn offer<M: Offerable>(machine: M, index: u64) -> Offered<M> {
    let mut enemy = Offered::wrap(machine);
    if index == 0 {
        enemy.watch_in_studio();
    }
    enemy
}

pub fn print() -> Result<(), Box<dyn Error>> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    connect_at(listener.local_addr()?.port());
    let (stream, _) = listener.accept()?;
    let (sender, ticks) = channel();
    thread::spawn(move || take_reports(&stream, &sender));
    // The game records once its first report has been answered.
    ticks.iter().nth(1);

    println!("| Enemy | `tick` of {COUNT} | On offer | `tick_all` | On offer |");
    println!("|---|--:|--:|--:|--:|");
    for (name, _, pairs) in crate::enemies::ALL {
        print!("| {name} |");
        for hordes in pairs {
            let (_, [plain, offered]) = measure(hordes())?;
            print!(" {:.0} µs | {:.2}x |", plain * 1e3, offered / plain);
            // The last steps are in the second report from now, at the latest.
            let mut heard: usize = ticks.try_iter().sum();
            for _ in 0..2 {
                heard += ticks.recv_timeout(Duration::from_secs(10))?;
            }
            if heard != WARM_UP_ROUNDS + ROUNDS {
                return Err(format!("the studio heard of {heard} ticks").into());
            }
        }
        println!();
    }
    Ok(())
}

/// Stands in for the studio, and passes on how many ticks each report holds.
fn take_reports(mut stream: &TcpStream, ticks: &Sender<usize>) -> io::Result<()> {
    const ORDERS: &str = r#"{"CarryOn":null}"#;
    let mut requests = BufReader::new(stream);
    loop {
        let lines = requests.by_ref().lines().map_while(Result::ok);
        let length = (lines.take_while(|line| !line.is_empty()))
            .filter_map(|line| line.strip_prefix("Content-Length: ")?.parse().ok())
            .reduce(u64::max);
        let length = length.ok_or(io::ErrorKind::UnexpectedEof)?;
        let report = io::read_to_string(requests.by_ref().take(length))?;
        _ = ticks.send(report.matches("tick 16").count());
        let length = ORDERS.len();
        let answer = format!("HTTP/1.1 200 OK\r\nContent-Length: {length}\r\n\r\n{ORDERS}");
        stream.write_all(answer.as_bytes())?;
    }
}
