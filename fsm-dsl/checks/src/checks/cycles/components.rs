//! The strongly connected components of a graph, by Kosaraju's two searches.

/// Those that hold a cycle, each sorted, in the order of their first nodes.
pub fn strongly_connected(successors: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut predecessors = vec![Vec::new(); successors.len()];
    for (from, successors) in successors.iter().enumerate() {
        for &to in successors {
            predecessors[to].push(from);
        }
    }
    let mut is_seen = vec![false; successors.len()];
    let finished = (0..successors.len()).flat_map(|root| postorder(successors, root, &mut is_seen));
    let finished = Vec::from_iter(finished);

    is_seen.fill(false);
    let mut components = Vec::new();
    for &root in finished.iter().rev() {
        let mut component = postorder(&predecessors, root, &mut is_seen);
        if component.len() > 1 || (component.len() == 1 && successors[root].contains(&root)) {
            component.sort_unstable();
            components.push(component);
        }
    }
    components.sort_unstable();
    components
}

/// The nodes not yet seen that a root leads to, each after those that were found from it.
fn postorder(edges: &[Vec<usize>], root: usize, is_seen: &mut [bool]) -> Vec<usize> {
    let (mut order, mut path) = (Vec::new(), Vec::new());
    let mut next = Some(root);
    loop {
        match next {
            Some(node) if !is_seen[node] => {
                is_seen[node] = true;
                path.push((node, edges[node].iter()));
            }
            Some(_) => {}
            None => order.extend(path.pop().map(|(node, _)| node)),
        }
        let Some((_, rest)) = path.last_mut() else {
            return order;
        };
        next = rest.next().copied();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nodes_share_a_component_just_if_each_leads_to_the_other() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let edges = |_| Vec::from_iter((0..rng.usize(..3)).map(|_| rng.usize(..8)));
            let graph = Vec::from_iter((0..8).map(edges));
            let leads = |from: usize, to| {
                let mut reached = graph[from].clone();
                for _ in 0..8 {
                    reached.extend(reached.clone().iter().flat_map(|&node| &graph[node]));
                    reached.sort_unstable();
                    reached.dedup();
                }
                reached.contains(&to)
            };
            let components = strongly_connected(&graph);
            for (a, b) in (0..64).map(|pair| (pair / 8, pair % 8)) {
                let has_both = |it: &Vec<usize>| it.contains(&a) && it.contains(&b);
                assert_eq!(components.iter().any(has_both), leads(a, b) && leads(b, a));
            }
        }
    }
}
