// SPDX-License-Identifier: MIT OR Apache-2.0

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;

/**
 * Write a bot for the arena in Java 11 or later. An instance is the player of one match.
 *
 * <pre>{@code
 * public class Bot extends ArenaBot {
 *     Bot(Setup setup) {
 *         super(setup);
 *     }
 *
 *     public String act(Json view, java.util.List<String> legal) {
 *         Json last = view.get("last");
 *         return last.isNull() ? legal.get(0) : last.get("theirs").asString();
 *     }
 *
 *     public static void main(String[] arguments) {
 *         ArenaBot.run(Bot::new, "ipd");
 *     }
 * }
 * }</pre>
 *
 * <p>Save that as copycat/Bot.java, with this file beside it. Then: arena league ipd ./copycat tft
 *
 * <p>Whatever the bot prints goes to stderr, and is kept if the match has a fault. To repeat a match
 * from its transcript, in a debugger too: ARENA_TRANSCRIPT=match.jsonl java Bot
 */
public abstract class ArenaBot {
    private static final int PROTOCOL = 1;
    /** A transcript in a file leaves stdin to a debugger. */
    private static final String TRANSCRIPT =
            System.getenv("ARENA_SEED") == null ? System.getenv("ARENA_TRANSCRIPT") : null;
    private static final BufferedReader REQUESTS =
            new BufferedReader(new InputStreamReader(input(), StandardCharsets.UTF_8));
    private static final OutputStream ANSWERS = new FileOutputStream(FileDescriptor.out);
    private static Decision decision;
    /** A message that was read in place of an answer. */
    private static Json putBack;

    static {
        System.setOut(System.err);
    }

    /** What the bot was told as the match began. */
    protected final Setup setup;

    /** Take all chance from here, so that a match can be replayed. */
    protected final Random rng;

    protected ArenaBot(Setup setup) {
        this.setup = setup;
        this.rng = new Random(setup.seed);
    }

    /** Returns the name of an action. The first of {@code legal} is the most passive. */
    public abstract String act(Json view, List<String> legal);

    /**
     * Chooses a move in parts, such as an order for each unit. It gets the legal actions of each
     * part, and returns an action for each. By default {@code act} chooses them one by one.
     */
    public Map<String, String> actInParts(Json view, Map<String, List<String>> legal) {
        Map<String, String> move = new LinkedHashMap<>();
        legal.forEach((part, actions) -> move.put(part, act(view, actions)));
        return move;
    }

    /** Sees how a round, hand or game ended. */
    public void observe(Json view) {}

    /** Learns its payoff, once the match has been played to its end. */
    public void matchOver(double payoff) {}

    /** Whether the bot thinks by the clock, so that its matches cannot be repeated. */
    public boolean clocked() {
        return false;
    }

    /**
     * Whether the same seed makes the bot play the same way. If not, the arena never runs it except
     * to play.
     */
    public boolean repeatable() {
        return true;
    }

    /** Whether the bot uses {@link #briefing}. */
    public boolean briefed() {
        return false;
    }

    /** Returns the match in words, during {@code act}: "rules", "history", "position", "actions". */
    public final Json briefing() {
        Json told = deciding("briefing").message.get("briefing");
        require(!told.isNull(), "briefing() needs briefed() to return true");
        return told;
    }

    /**
     * Returns the legal move that the text spells out, during {@code act}, or else throws {@link
     * Illegal}. That is a name, or for a move in parts, which is written as JSON, an object of names.
     */
    public final Json readMove(String text) {
        Json answer = deciding("readMove").ask(Map.of("ask", "read", "text", sendable(text)));
        if (answer.get("move").isNull()) throw new Illegal(answer.get("reason").asString());
        return answer.get("move");
    }

    /** Adds a paragraph to the note that is stored with this move. No opponent sees it. */
    public final void addNote(String text) {
        Decision now = deciding("addNote");
        now.note = sendable(now.note == null ? text : now.note + "\n\n" + text);
    }

    /** Counts what this move has taken, as in {@code addAmount("tokens", 250)}. */
    public final void addAmount(String name, double amount) {
        require(0 <= amount && amount <= 1e15, "an amount is from 0 to 1e15, unlike " + amount);
        deciding("addAmount").amounts.merge(name, amount, Double::sum);
    }

    /** Returns the bot's time as this call of {@code act} began, or null if there is no clock. */
    public final Clock clock() {
        return deciding("clock").clock;
    }

    /**
     * Returns a copy of the present position, to look ahead in. It lasts until {@code act} returns.
     * Only a game of perfect information has one.
     */
    public final Position position() {
        Decision now = deciding("position");
        if (!setup.tags.contains("perfect-information")) {
            throw new IllegalStateException(
                    "position() needs a game of perfect information, unlike " + setup.game);
        }
        if (now.present == null) now.present = now.ask(Map.of("ask", "status", "position", 0));
        return new Position(now, new Held(now.present));
    }

    /** Judges the best hand among up to seven cards, such as "Ts" and "5h", during {@code act}. */
    public final HandValue handValue(List<String> cards) {
        Decision now = atPoker("handValue", cards);
        require(cards.size() <= 7, "a hand has up to 7 cards");
        return new HandValue(now.ask(Map.of("ask", "hand_value", "cards", cards)));
    }

    /** Estimates how two hole cards fare at a showdown with random hands, during {@code act}. */
    public final Equity equity(List<String> hole, List<String> board, int opponents, int samples) {
        List<String> cards = new ArrayList<>(hole);
        cards.addAll(board);
        Decision now = atPoker("equity", cards);
        require(hole.size() == 2, "equity() takes 2 hole cards");
        require(board.size() <= 5, "equity() takes a board of up to 5 cards");
        require(1 <= opponents && opponents <= 9, "equity() takes 1 to 9 opponents");
        require(1 <= samples && samples <= 1_000_000, "equity() takes 1 to 1,000,000 samples");
        return new Equity(now.ask(Map.of(
                "ask", "equity", "hole", hole, "board", board,
                "opponents", opponents, "samples", samples)));
    }

    /** What a bot is told as a match begins. */
    public static final class Setup {
        public final String game;
        /** The games of one family have the same kind of rules and views. */
        public final String family;
        /** Further names of the game, such as "2x2" or "perfect-information". */
        public final List<String> tags;
        /** Counted from 0. */
        public final int seat;
        public final int seats;
        /** Its side or character, or empty if the game has none. */
        public final String role;
        public final long seed;
        public final Json rules;
        /** Null if the arena states none. */
        public final Limits limits;
        /** The value of each parameter, by name. */
        public final Json params;

        private Setup(Json start, List<Param> declared) {
            Json given = start.get("params");
            Map<String, Object> values = new LinkedHashMap<>();
            for (Param param : declared) {
                Json sent = given.isNull() ? given : given.get(param.name);
                Object value = sent.isNull() ? param.fields.get("default") : sent.value;
                if (value == null) throw new Refusal("it needs a value for `" + param.name + "`");
                values.put(param.name, value);
            }
            params = new Json(values);
            game = start.get("game").asString();
            family = start.get("family").asString();
            tags = start.get("tags").isNull() ? List.of() : start.get("tags").asStrings();
            seat = start.get("seat").asInt();
            seats = start.get("seats").asInt();
            role = start.get("role").asString();
            seed = start.get("seed").asLong();
            rules = start.get("rules");
            limits = start.get("limits").isNull() ? null : new Limits(start.get("limits"));
        }
    }

    /** A parameter, which users set as in "mybot:depth=3". */
    public static final class Param {
        private final String name;
        private final Map<String, Object> fields = new LinkedHashMap<>();

        private Param(String name, String about, String type, Map<String, ?> others) {
            this.name = name;
            fields.putAll(Map.of("name", name, "about", about, "type", type));
            fields.putAll(others);
        }

        public static Param integer(String name, String about, long usual, long min, long max) {
            return new Param(name, about, "integer", Map.of("default", usual, "min", min, "max", max));
        }

        public static Param real(String name, String about, double usual, double min, double max) {
            return new Param(name, about, "real", Map.of("default", usual, "min", min, "max", max));
        }

        public static Param flag(String name, String about, boolean usual) {
            return new Param(name, about, "flag", Map.of("default", usual));
        }

        public static Param text(String name, String about, String usual) {
            return new Param(name, about, "text", Map.of("default", usual));
        }

        /** Text that is required, and that the arena neither stores nor shows, such as a key. */
        public static Param secret(String name, String about) {
            return new Param(name, about, "secret", Map.of());
        }
    }

    /** What a bot may use. Memory is in bytes. */
    public static final class Limits {
        public final long moveTimeMs, matchTimeMs, memory;

        private Limits(Json limits) {
            moveTimeMs = limits.get("move_time_ms").asLong();
            matchTimeMs = limits.get("match_time_ms").asLong();
            memory = limits.get("memory").asLong();
        }
    }

    /** The time in a bot's bank, and what each move adds to it. */
    public static final class Clock {
        public final long leftMs, incrementMs;

        private Clock(Json clock) {
            leftMs = clock.get("left_ms").asLong();
            incrementMs = clock.get("increment_ms").asLong();
        }
    }

    /** The strength of a poker hand. */
    public static final class HandValue {
        /** The greater wins, and equals split the pot. */
        public final int value;
        /** Such as "two pair". */
        public final String category;

        private HandValue(Json answer) {
            value = answer.get("value").asInt();
            category = answer.get("category").asString();
        }
    }

    /** How a poker hand fares against random ones, from 0 to 1. The share is of the pot. */
    public static final class Equity {
        public final double win, tie, share;

        private Equity(Json answer) {
            win = answer.get("win").asDouble();
            tie = answer.get("tie").asDouble();
            share = answer.get("share").asDouble();
        }
    }

    /** Throw it in the constructor to decline a game's settings. */
    public static final class Refusal extends RuntimeException {
        private static final long serialVersionUID = 1;

        public Refusal(String reason) {
            super(reason);
        }
    }

    /** Says why a text is no legal move. If it leaves {@code act}, the bot forfeits. */
    public static final class Illegal extends RuntimeException {
        private static final long serialVersionUID = 1;

        public Illegal(String reason) {
            super(reason);
        }
    }

    /** A {@link RemoteBot} throws it in {@code act} if its service fails. That is no fault. */
    public static final class Unavailable extends RuntimeException {
        private static final long serialVersionUID = 1;
        private final Double retryAfter;
        private final boolean isLasting;

        private Unavailable(String reason, Double retryAfter, boolean isLasting) {
            super(reason);
            this.retryAfter = retryAfter;
            this.isLasting = isLasting;
        }

        /** The arena asks for the move again. */
        public Unavailable(String reason) {
            this(reason, null, false);
        }

        /** The same, but not within so many seconds. */
        public Unavailable(String reason, double retryAfter) {
            this(reason, retryAfter, false);
        }

        /** The arena stops, since waiting cannot help, as with a wrong key. */
        public static Unavailable lasting(String reason) {
            return new Unavailable(reason, null, true);
        }

        private Map<String, ?> answer() {
            Map<String, Object> answer = new LinkedHashMap<>(Map.of("lasting", isLasting));
            answer.put("unavailable", sendable(getMessage()));
            answer.put("retry_after", retryAfter);
            return answer;
        }
    }

    /**
     * A bot that asks a service for its moves, which are slow and may cost money. The arena plays
     * many of its matches at once, keeps each move as it comes, and holds it to a budget. A move
     * counts as one call, unless it has an amount "calls".
     */
    public abstract static class RemoteBot extends ArenaBot {
        protected RemoteBot(Setup setup) {
            super(setup);
        }

        /** Bots with the same one share its limit on calls at once. */
        public String service() {
            return getClass().getName();
        }

        /** Is called in place of {@code act} for a move that is made, as after an interrupt. */
        public void recall(Json view, Json legal, Json move, String note) {}

        /**
         * Tells {@code addAmount} what {@code act} would likely take, and must not ask the service.
         * It may return the most that the move could take.
         */
        public Map<String, Double> estimate(Json view, Json legal) {
            return null;
        }
    }

    /** A position to play on. Its chance is drawn afresh, and says nothing of the real dice. */
    public static final class Position implements AutoCloseable {
        private final Decision owner;
        private Held held;

        private Position(Decision owner, Held held) {
            this.owner = owner;
            this.held = held;
        }

        /** Returns one seat, several for simultaneous moves, or none once the game is over. */
        public List<Integer> toAct() {
            List<Integer> seats = new ArrayList<>();
            Json listed = status().get("to_act");
            if (!listed.isNull()) for (Json seat : listed.asList()) seats.add(seat.asInt());
            return seats;
        }

        /** Names the actions of the one seat to act, which are none once the game is over. */
        public List<String> legal() {
            return toAct().isEmpty() ? new ArrayList<>() : legal(mover());
        }

        /** Names the seat's actions, which are none unless it is to act. */
        public List<String> legal(int seat) {
            int index = toAct().indexOf(seat);
            if (index < 0) return new ArrayList<>();
            Json legal = status().get("legal").get(index);
            require(!legal.isObject(), "this move has parts, which parts(seat) lists");
            return legal.asStrings();
        }

        /** Names the actions of each part of the seat's move. A whole move has no parts. */
        public Map<String, List<String>> parts(int seat) {
            int index = toAct().indexOf(seat);
            return index < 0 ? new LinkedHashMap<>() : partsOf(status().get("legal").get(index));
        }

        /** Moves on, given the action of the one seat to act. */
        public void play(String action) {
            play(toAct().isEmpty() ? Map.of() : Map.of(mover(), action));
        }

        /**
         * Moves on, given a move for each seat that is to act: the name of an action, or for a move
         * in parts a map with the name for each.
         */
        public void play(Map<Integer, ?> actions) {
            List<Integer> seats = toAct();
            require(!seats.isEmpty(), "the game is over in this position");
            Object[] bySeat = new Object[owner.setup.seats];
            for (int seat : seats) {
                bySeat[seat] = actions.get(seat);
                Map<String, List<String>> parts = parts(seat);
                if (!parts.isEmpty()) {
                    requireParts(seat, bySeat[seat], parts);
                } else if (!legal(seat).contains(bySeat[seat])) {
                    throw new IllegalArgumentException("seat " + seat + " must play one of "
                            + legal(seat) + ", not " + bySeat[seat]);
                }
            }
            require(actions.size() == seats.size(), "only a seat that is to act has an action");
            advance(Map.of("ask", "play", "position", number(), "actions", Arrays.asList(bySeat)));
        }

        /** Plays random actions to the end, far faster than {@code play}. Returns the result. */
        public double[] playOut() {
            if (!toAct().isEmpty()) advance(Map.of("ask", "play_out", "position", number()));
            return result();
        }

        /** Returns each seat's payoff, once the game is over. */
        public double[] result() {
            Json result = status().get("result");
            require(!result.isNull(), "the game is not over in this position");
            return result.asList().stream().mapToDouble(Json::asDouble).toArray();
        }

        /** Returns what {@code act} would see, for the one seat to act. */
        public Json view() {
            return view(mover());
        }

        /** Returns what {@code act} would see in that seat. */
        public Json view(int seat) {
            require(0 <= seat && seat < owner.setup.seats, "there is no such seat");
            return owner.ask(Map.of("ask", "view", "position", number(), "seat", seat)).get("view");
        }

        /** Returns an independent position. It costs next to nothing. */
        public Position copy() {
            status();
            held.users++;
            return new Position(owner, held);
        }

        /** Frees it before {@code act} returns. A bot may hold 65,535 positions at once. */
        @Override
        public void close() {
            if (held != null && --held.users == 0 && held.number != 0) owner.unused.add(held.number);
            held = null;
        }

        private Json status() {
            require(owner == decision, "a position lasts only until act() returns");
            require(held != null, "this position has been closed");
            return held.status;
        }

        private int number() {
            return status().get("position").asInt();
        }

        private int mover() {
            List<Integer> seats = toAct();
            require(seats.size() == 1, "say which seat is meant, since not exactly one is to act");
            return seats.get(0);
        }

        private void advance(Map<String, ?> question) {
            // If no copy shares the old position, this question forgets it, and the arena can play
            // in place.
            close();
            held = new Held(owner.ask(question));
        }
    }

    private static Map<String, List<String>> partsOf(Json legal) {
        Map<String, List<String>> parts = new LinkedHashMap<>();
        if (!legal.isObject()) return parts;
        for (String part : legal.keys()) parts.put(part, legal.get(part).asStrings());
        return parts;
    }

    private static void requireParts(int seat, Object given, Map<String, List<String>> parts) {
        Map<?, ?> move = given instanceof Map ? (Map<?, ?>) given : Map.of();
        boolean isLegal = move.size() == parts.size();
        for (String part : parts.keySet()) isLegal &= parts.get(part).contains(move.get(part));
        if (!isLegal) {
            throw new IllegalArgumentException("seat " + seat
                    + " must play an action for each part of " + parts + ", not " + given);
        }
    }

    /** A transcript has no answer to a question. A bot that catches exceptions lets it through. */
    private static final class NoAnswer extends Error {
        private static final long serialVersionUID = 1;

        NoAnswer() {
            super("the transcript has no answer to this question: the match ended here, or the bot "
                    + "asked something else in it");
        }
    }

    /** One of the arena's positions, which never changes. It is forgotten with its last user. */
    private static final class Held {
        final Json status;
        final int number;
        int users = 1;

        Held(Json status) {
            this.status = status;
            this.number = status.get("position").asInt();
        }
    }

    /** One call of {@code act}, during which the arena answers questions. */
    private static final class Decision {
        final Setup setup;
        final Json message;
        final Clock clock;
        final List<Integer> unused = new ArrayList<>();
        final Map<String, Double> amounts = new LinkedHashMap<>();
        String note;
        Json present;

        Decision(Setup setup, Json message) {
            this.setup = setup;
            this.message = message;
            this.clock = message.get("clock").isNull() ? null : new Clock(message.get("clock"));
        }

        /** The answer with its note and amounts. */
        Map<String, ?> complete(Map<String, ?> answer) {
            Map<String, Object> whole = new LinkedHashMap<>(answer);
            if (note != null) whole.put("note", note);
            if (!amounts.isEmpty()) whole.put("amounts", amounts);
            return whole;
        }

        Json ask(Map<String, ?> question) {
            Map<String, Object> message = new LinkedHashMap<>(question);
            if (!unused.isEmpty()) message.put("forget", unused);
            if (TRANSCRIPT == null) send(message);
            unused.clear();
            Json answer = receive();
            if (answer == null) System.exit(1);
            if (!answer.get("type").isNull()) putBack = answer;
            Json asked = answer.get("asked");
            for (String field : question.keySet()) {
                boolean differs = !asked.isNull() && !asked.get(field).is(question.get(field));
                if (putBack != null || differs) throw new NoAnswer();
            }
            return answer;
        }
    }

    private static Decision deciding(String method) {
        if (decision == null) throw new IllegalStateException(method + "() works only in act()");
        return decision;
    }

    private Decision atPoker(String method, List<String> cards) {
        require(setup.family.equals("holdem"), "hands are judged only in holdem");
        require(new HashSet<>(cards).size() == cards.size(), "cards must be distinct");
        for (String card : cards) {
            require(card.matches("[2-9TJQKA][cdhs]"), "a card is written as in \"Ts\" or \"5h\"");
        }
        return deciding(method);
    }

    /** Within the length of an answer, and without half a surrogate pair, which is no JSON. */
    private static String sendable(String given) {
        String text = String.valueOf(given);
        int length = text.length();
        if (length >= 40_000) text = text.substring(0, 20_000) + text.substring(length - 20_000);
        return new String(text.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8);
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) throw new IllegalArgumentException(otherwise);
    }

    /**
     * Plays matches until the arena has no more.
     *
     * @param make the bot's constructor, as in {@code Bot::new}
     * @param games the games, families or tags that it plays, each perhaps with a side, as in
     *     "onca/jaguar". None means all, as does "any".
     */
    public static void run(Function<Setup, ? extends ArenaBot> make, String... games) {
        run(make, List.of(), games);
    }

    /** The same for a bot with parameters, whose values are in {@link Setup#params}. */
    public static void run(
            Function<Setup, ? extends ArenaBot> make, List<Param> params, String... games) {
        ArenaBot player = null;
        for (Json message; (message = receive()) != null; ) {
            // A transcript's answer to a question that was not asked this time.
            if (message.get("type").isNull()) continue;
            String type = message.get("type").asString();
            Map<String, ?> answer = Map.of();
            try {
                if (type.equals("start")) {
                    player = null;
                    player = make.apply(accept(message, params, List.of(games)));
                    answer = greeting(player);
                } else if (type.equals("act") && player != null) {
                    decision = new Decision(player.setup, message);
                    Json view = message.get("view"), legal = message.get("legal");
                    Object action = legal.isObject()
                            ? player.actInParts(view, partsOf(legal))
                            : player.act(view, legal.asStrings());
                    require(action != null, "act() must return the name of an action, not null");
                    answer = Map.of("action", action);
                } else if (type.equals("recall") && player instanceof RemoteBot) {
                    decision = new Decision(player.setup, message);
                    ((RemoteBot) player).recall(message.get("view"), message.get("legal"),
                            message.get("action"), message.get("note").asString());
                } else if (type.equals("estimate") && player instanceof RemoteBot) {
                    decision = new Decision(player.setup, message);
                    Object most = ((RemoteBot) player).estimate(message.get("view"), message.get("legal"));
                    if (most != null) answer = Map.of("most", most);
                } else if (type.equals("observe") && player != null) {
                    player.observe(message.get("view"));
                } else if (type.equals("end")) {
                    if (player != null && !message.get("payoff").isNull()) {
                        player.matchOver(message.get("payoff").asDouble());
                    }
                    player = null;
                } else if (type.equals("describe") && System.getenv("ARENA_GAME_PROTOCOL") != null) {
                    answer = Map.of("refuse", "this is a bot, not a game; the game comes first");
                } else if (type.equals("describe")) {
                    answer = Map.of("params", List.of(params.stream().map(it -> it.fields).toArray()));
                }
            } catch (Illegal why) {
                answer = Map.of("illegal", sendable(why.getMessage()));
            } catch (Unavailable why) {
                answer = why.answer();
            } catch (Refusal refusal) {
                String reason = String.valueOf(refusal.getMessage());
                answer = Map.of(type.equals("start") ? "refuse" : "error", reason);
            } catch (Exception | StackOverflowError | AssertionError | LinkageError | NoAnswer error) {
                answer = Map.of("error", report(error));
            }
            send(decision == null ? answer : decision.complete(answer));
            decision = null;
        }
    }

    /** Tells the arena how it may run the bot that has just been made. */
    private static Map<String, ?> greeting(ArenaBot player) throws NoSuchMethodException {
        Class<?> observer = player.getClass().getMethod("observe", Json.class).getDeclaringClass();
        Map<String, Object> answer = new LinkedHashMap<>();
        answer.put("clocked", player.clocked());
        answer.put("repeatable", player.repeatable());
        answer.put("omit", observer == ArenaBot.class ? List.of("observe") : List.of());
        if (player.briefed()) answer.put("briefed", true);
        if (player instanceof RemoteBot) answer.put("service", ((RemoteBot) player).service());
        return answer;
    }

    private static Setup accept(Json start, List<Param> params, List<String> games) {
        if (start.get("protocol").asInt() != PROTOCOL) {
            throw new Refusal("it speaks protocol " + PROTOCOL + ", not " + start.get("protocol"));
        }
        Setup setup = new Setup(start, params);
        List<String> names = new ArrayList<>(List.of("any", setup.game, setup.family));
        names.addAll(setup.tags);
        for (String name : names) {
            if (games.isEmpty() || games.contains(name) || games.contains(name + "/" + setup.role)) {
                return setup;
            }
        }
        throw new Refusal("it plays only " + String.join(", ", games));
    }

    /** Prints the stack, and sums it up with the innermost line that is the bot's own. */
    private static String report(Throwable error) {
        error.printStackTrace();
        for (StackTraceElement place : error.getStackTrace()) {
            if (place.getModuleName() == null && !"ArenaBot.java".equals(place.getFileName())) {
                return error + " (at " + place.getFileName() + ":" + place.getLineNumber() + ")";
            }
        }
        return error.toString();
    }

    private static InputStream input() {
        try {
            return TRANSCRIPT == null ? System.in : new FileInputStream(TRANSCRIPT);
        } catch (FileNotFoundException error) {
            System.err.println("error: ARENA_TRANSCRIPT: " + error.getMessage());
            System.exit(1);
            return null;
        }
    }

    /** Returns the next message, or null if the arena has gone. */
    private static Json receive() {
        if (putBack != null) {
            Json message = putBack;
            putBack = null;
            return message;
        }
        try {
            String line = REQUESTS.readLine();
            return line == null ? null : Json.parse(line);
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    private static void send(Map<String, ?> message) {
        try {
            String line = Json.write(message, new StringBuilder()).append('\n').toString();
            ANSWERS.write(line.getBytes(StandardCharsets.UTF_8));
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    /** Any JSON value. Asking it for a type that it does not have throws an exception. */
    public static final class Json {
        /** Null, or a Boolean, Long, Double, String, List or Map. */
        private final Object value;

        private Json(Object value) {
            this.value = value;
        }

        /** Reads one value. */
        public static Json parse(String text) {
            Parser parser = new Parser(text);
            Object value = parser.value();
            require(parser.peek() == Parser.END, "there is text after the JSON");
            return new Json(value);
        }

        /** Returns a field of an object. One that is missing is JSON's null. */
        public Json get(String key) {
            return new Json(as(Map.class, "an object").get(key));
        }

        /** Returns an item of a list. */
        public Json get(int index) {
            return new Json(as(List.class, "a list").get(index));
        }

        /** Counts the items of a list. */
        public int size() {
            return as(List.class, "a list").size();
        }

        /** Returns the keys of an object, in order. */
        public List<String> keys() {
            List<String> keys = new ArrayList<>();
            for (Object key : as(Map.class, "an object").keySet()) keys.add((String) key);
            return keys;
        }

        public boolean isNull() {
            return value == null;
        }

        public boolean isObject() {
            return value instanceof Map;
        }

        public boolean asBoolean() {
            return as(Boolean.class, "true or false");
        }

        public int asInt() {
            return Math.toIntExact(asLong());
        }

        public long asLong() {
            return as(Number.class, "a number").longValue();
        }

        public double asDouble() {
            return as(Number.class, "a number").doubleValue();
        }

        public String asString() {
            return as(String.class, "a string");
        }

        public List<Json> asList() {
            List<Json> items = new ArrayList<>();
            for (Object item : as(List.class, "a list")) items.add(new Json(item));
            return items;
        }

        public List<String> asStrings() {
            List<String> items = new ArrayList<>();
            for (Json item : asList()) items.add(item.asString());
            return items;
        }

        /** Writes it as JSON. */
        @Override
        public String toString() {
            return write(value, new StringBuilder()).toString();
        }

        /** Whether it is what {@code other} would be read as, whatever the order of any keys. */
        private boolean is(Object other) {
            return Objects.equals(value, parse(write(other, new StringBuilder()).toString()).value);
        }

        private <T> T as(Class<T> type, String wanted) {
            if (!type.isInstance(value)) throw new IllegalStateException(this + " is not " + wanted);
            return type.cast(value);
        }

        private static StringBuilder write(Object value, StringBuilder out) {
            String separator = "";
            if (value instanceof Map) {
                out.append('{');
                for (Map.Entry<?, ?> field : ((Map<?, ?>) value).entrySet()) {
                    write(field.getKey(), out.append(separator));
                    write(field.getValue(), out.append(':'));
                    separator = ",";
                }
                return out.append('}');
            }
            if (value instanceof List) {
                out.append('[');
                for (Object item : (List<?>) value) {
                    write(item, out.append(separator));
                    separator = ",";
                }
                return out.append(']');
            }
            if (!(value instanceof String)) return out.append(value);
            out.append('"');
            for (char letter : ((String) value).toCharArray()) {
                if (letter == '"' || letter == '\\') out.append('\\').append(letter);
                else if (letter < ' ') out.append(String.format("\\u%04x", (int) letter));
                else out.append(letter);
            }
            return out.append('"');
        }
    }

    private static final class Parser {
        static final int END = -1;

        private final String text;
        private int at;

        Parser(String text) {
            this.text = text;
        }

        /** Passes over spacing, and returns the character that follows. */
        int peek() {
            while (at < text.length() && text.charAt(at) <= ' ') at++;
            return at < text.length() ? text.charAt(at) : END;
        }

        Object value() {
            if (take('{')) {
                Map<String, Object> fields = new LinkedHashMap<>();
                while (!take('}')) {
                    if (!fields.isEmpty()) expect(',');
                    String key = string();
                    expect(':');
                    fields.put(key, value());
                }
                return fields;
            }
            if (take('[')) {
                List<Object> items = new ArrayList<>();
                while (!take(']')) {
                    if (!items.isEmpty()) expect(',');
                    items.add(value());
                }
                return items;
            }
            return peek() == '"' ? string() : word();
        }

        private Object word() {
            int from = at;
            while (at < text.length() && ",]} \t\r\n".indexOf(text.charAt(at)) < 0) at++;
            String word = text.substring(from, at);
            if (word.equals("null")) return null;
            if (word.equals("true") || word.equals("false")) return Boolean.valueOf(word);
            try {
                if (word.indexOf('.') < 0) return Long.valueOf(word);
            } catch (NumberFormatException tooLargeOrWithExponent) {
                // A double can hold it.
            }
            return Double.valueOf(word);
        }

        private String string() {
            expect('"');
            StringBuilder out = new StringBuilder();
            for (char letter; (letter = text.charAt(at++)) != '"'; ) {
                if (letter != '\\') {
                    out.append(letter);
                } else if ((letter = text.charAt(at++)) == 'u') {
                    out.append((char) Integer.parseInt(text.substring(at, at + 4), 16));
                    at += 4;
                } else {
                    int index = "bfnrt".indexOf(letter);
                    out.append(index < 0 ? letter : "\b\f\n\r\t".charAt(index));
                }
            }
            return out.toString();
        }

        private boolean take(char mark) {
            boolean found = peek() == mark;
            if (found) at++;
            return found;
        }

        private void expect(char mark) {
            if (!take(mark)) throw new IllegalArgumentException("JSON lacks " + mark + " at " + at);
        }
    }
}
