// Replaces `marked` in the Node bundles, and loads it on first use. Loading it compiles all its patterns, which few commands need.
'use strict';
module.exports = {
  get Lexer() {
    return require('marked').Lexer;
  },
};
