const dynascope = require("dynascope/jest");

function testWithRetry(name, fn) {
  jest.retryTimes(1);
  test(name, fn);
}

globalThis.runner = { ...dynascope, mocks: jest, testWithRetry };
dynascope.setupDatabase({ seedFiles: ["seed.sh"] });
