module.exports = { setupFilesAfterEnv: ["dynascope/jest", "./jest.setup.js"], transform: {} };
