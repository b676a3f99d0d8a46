import { DRIVERS } from './drivers/index.js';
import { conformance } from './suite.js';

for (const driver of DRIVERS) conformance(driver.title ?? driver.host, driver);
