import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Looks ahead with alpha-beta, one level deeper each time, until its steps run out. It takes every
 * other seat to play against this one, and rolls any dice once for each action that it tries.
 */
public class Bot extends ArenaBot {
    /** For one move. Counting steps, and not time, lets a match be repeated. */
    private static final int STEPS = 2000;

    private static final int SAMPLES = 20;
    private static final double INFINITY = Double.POSITIVE_INFINITY;

    private int steps;
    /** Whether a deeper search would see more. */
    private boolean cutShort;

    Bot(Setup setup) {
        super(setup);
    }

    /** Guesses this bot's payoff in an unfinished game. A better guess makes a better bot. */
    private double evaluate(Position position) {
        // What you know of the game goes here: `position.view(setup.seat)` shows the position.
        Json payoffs = setup.rules.get("payoffs");
        return payoffs.isNull() ? 0 : (payoffs.get(0).asDouble() + payoffs.get(1).asDouble()) / 2;
    }

    @Override
    public String act(Json view, List<String> legal) {
        return best(legal);
    }

    @Override
    public Map<String, String> actInParts(Json view, Map<String, List<String>> legal) {
        return best(samples(legal));
    }

    /** A move in parts has too many combinations to try, so those are sampled. */
    private List<Map<String, String>> samples(Map<String, List<String>> parts) {
        List<Map<String, String>> moves = new ArrayList<>();
        while (moves.size() < SAMPLES) {
            Map<String, String> move = new HashMap<>();
            parts.forEach((part, names) -> move.put(part, names.get(rng.nextInt(names.size()))));
            moves.add(move);
        }
        return moves;
    }

    private <Move> Move best(List<Move> legal) {
        Collections.shuffle(legal, rng); // So that chance decides between equals.
        Position position = position();
        // A slow game, or a short move time, allows fewer.
        Json budget = setup.rules.get("step_budget");
        steps = budget.isNull() ? STEPS : (int) Math.min(STEPS, budget.asDouble());
        cutShort = legal.size() > 1;
        for (int depth = 0; cutShort; depth++) {
            cutShort = false;
            double alpha = -INFINITY;
            for (int index = 0; index < legal.size(); index++) {
                Map<Integer, Object> chosen = Map.of(setup.seat, legal.get(index));
                double value = valueAfter(position, chosen, depth, alpha, INFINITY);
                if (steps < 0) return legal.get(0);
                if (value > alpha) {
                    alpha = value;
                    // The best so far goes first, so that half a level is still of use.
                    Collections.swap(legal, 0, index);
                }
            }
        }
        return legal.get(0);
    }

    /**
     * What the chosen actions lead to for this bot, looking {@code depth} more actions ahead. It
     * means nothing if the steps are below 0 afterwards.
     */
    private double valueAfter(
            Position from, Map<Integer, Object> chosen, int depth, double alpha, double beta) {
        steps -= 4; // A copy counts as three.
        if (steps < 0) return 0;
        int me = setup.seat;
        try (Position position = from.copy()) {
            // Seats that act at once choose in turn here, and the step is played after the last.
            if (chosen.size() == position.toAct().size()) {
                position.play(chosen);
                chosen = Map.of();
            }
            List<Integer> waiting = position.toAct();
            waiting.removeAll(chosen.keySet());
            if (waiting.isEmpty()) return position.result()[me];
            int seat = waiting.contains(me) ? me : waiting.get(0);
            Map<String, List<String>> parts = position.parts(seat);
            List<?> actions = parts.isEmpty() ? position.legal(seat) : samples(parts);
            steps -= actions.size() / 10; // A long list takes time to arrive.
            if (depth == 0) {
                cutShort = true;
                return evaluate(position);
            }
            Map<Integer, Object> more = new HashMap<>(chosen);
            for (Object action : actions) {
                more.put(seat, action);
                double value = valueAfter(position, more, depth - 1, alpha, beta);
                if (seat == me) alpha = Math.max(alpha, value);
                else beta = Math.min(beta, value);
                if (alpha >= beta || steps < 0) break;
            }
            return seat == me ? alpha : beta;
        }
    }

    public static void main(String[] arguments) {
        ArenaBot.run(Bot::new, "crosses");
    }
}
