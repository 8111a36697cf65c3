package io.tealrun.internal.run;

import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Tells which steps may use a variable, temporary table or other object of the connection. It goes
 * by the words in their code, through the objects that are made from it, and so errs towards more.
 */
final class SessionUsers {
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_]+");

  private final List<Step> steps;
  private final Map<String, BitSet> byWord = new HashMap<>();
  private final BitSet withoutSource = new BitSet();

  SessionUsers(List<Step> steps) {
    this.steps = steps;
    for (int position = 0; position < steps.size(); position++) {
      Optional<String> code = steps.get(position).sourceCode();
      withoutSource.set(position, code.isEmpty());
      for (String word : words(code.orElse(""))) {
        byWord.computeIfAbsent(word, unused -> new BitSet()).set(position);
      }
    }
  }

  /**
   * The steps after a position that may use the object and leave something lasting. A name without
   * a word stands for what they all use, such as a setting.
   */
  BitSet after(int position, String name) {
    var users = (BitSet) withoutSource.clone();
    Deque<String> names = new ArrayDeque<>(List.of(name));
    while (!names.isEmpty()) {
      BitSet found = mentioning(names.remove());
      found.andNot(users);
      users.or(found);
      found.stream().mapToObj(steps::get).forEach(step -> step.defines().ifPresent(names::add));
    }
    users.clear(0, position + 1);
    users.stream()
        .filter(user -> steps.get(user).preparesSession())
        .boxed()
        .toList()
        .forEach(users::clear);
    return users;
  }

  private BitSet mentioning(String name) {
    var found = new BitSet();
    found.set(0, steps.size());
    words(name).forEach(word -> found.and(byWord.getOrDefault(word, new BitSet())));
    return found;
  }

  private static List<String> words(String text) {
    return WORD.matcher(text.toLowerCase(Locale.ROOT)).results().map(word -> word.group()).toList();
  }
}
