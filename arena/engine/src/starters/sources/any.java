import java.util.List;

/** Plays knowing only what is legal. */
public class Bot extends ArenaBot {
    Bot(Setup setup) {
        super(setup);
    }

    @Override
    public String act(Json view, List<String> legal) {
        // The first action is the most passive.
        return legal.get(rng.nextBoolean() ? rng.nextInt(legal.size()) : 0);
    }

    public static void main(String[] arguments) {
        ArenaBot.run(Bot::new, "{{game}}");
    }
}
