import { alsoFails, counted, detail, errors, type Format, fails, passes, stopped } from './format.js';

export function rubyFormats(): Format[] {
  return [
    {
      tools: ['rspec'],
      kinds: ['test'],
      rules: [
        [
          /^(\d+) examples?, (\d+) failures?(?:, (\d+) pending)?(, \d+ errors? occurred)?/,
          ([, total, failed, pending = 0, broken]) =>
            broken ? fails() : counted('run', Number(total) - Number(failed) - Number(pending), Number(failed)),
        ],
        [/^rspec \S+ # (.+)/, detail],
        [/^(?:RSpec is shutting down|Interrupted\. Exiting\.\.\.$)/, stopped],
        [/^(?:(?:\w+ c|C)overage \([\d.]+%\) is below the expected|SimpleCov failed with exit)/, alsoFails],
      ],
    },
    {
      // Minitest, which runs through `ruby`, `rake` or `rails`.
      tools: [],
      kinds: ['test'],
      rules: [
        [
          /^(\d+) (?:runs|tests), \d+ assertions, (\d+) failures, (\d+) errors, (\d+) skips/,
          ([, total, failures, raised, skipped]) => {
            const failed = Number(failures) + Number(raised);
            return counted('run', Number(total) - failed - Number(skipped), failed);
          },
        ],
        [/^([A-Z][\w:]*#test_.+?)(?: \[\S+\])?:$/, detail],
      ],
    },
    {
      tools: ['rubocop'],
      kinds: ['lint'],
      rules: [
        [/^\d+ files? inspected, no offenses detected/, passes],
        [
          /^\d+ files? inspected, (\d+) offenses? detected(?:, (\d+) offenses? corrected)?/,
          (match) => (match[1] === match[2] ? passes() : errors(match)),
        ],
        [/^([^\s:]+):\d+:\d+: [CWEF]: (?!\[Corrected\])/, detail],
      ],
    },
  ];
}
