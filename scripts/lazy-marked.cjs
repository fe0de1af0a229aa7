// Stands for `marked` in the bundles for Node. Loading that compiles all its patterns, and few commands need any.
'use strict';
module.exports = {
  get Lexer() {
    return require('marked').Lexer;
  },
};
