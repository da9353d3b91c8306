// Runs an RP2040 in rp2040js for emulated_pico.py:  node pico.js BOOTROM FLASH
// The USB console is a loopback socket. Each JSON line on standard input gets one line in answer.
import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { createInterface } from 'node:readline';
import { ConsoleLogger, LogLevel, RP2040, USBCDC } from 'rp2040js';

const CYCLE_NANOS = 8; // 125 MHz
const SLICE_MILLIS = 1;
const FLASH_START = 0x10000000;
const ERASE_NANOS_A_BYTE = 45e6 / 4096; // typical of the Pico's flash chip
const PROGRAM_NANOS_A_BYTE = 0.4e6 / 256;
const USB_PACKET_MICROS = 55; // 64 bytes at full speed
const [SUSPENDED, RESUME] = [1 << 4, 1 << 11]; // in the USB controller's status

const bootrom = new Uint8Array(readFileSync(process.argv[2])).buffer;
const wire = { bytes: Buffer.alloc(0), byteNanos: 0, lineNanos: 0, sent: 0 };
let typed = Buffer.alloc(0);
let terminal, chip, usb, resetDue, asleepSince;
let nanosBeforeReset = 0;
let resets = 0;
console.warn = () => {}; // rp2040js warns of the second core's mailbox, which it does not model

function aligned(address, size) {
  if (address & (size - 1)) throw new Error(`hard fault: unaligned access at 0x${address.toString(16)}`);
  return address;
}

// rp2040js lets unaligned accesses pass, and the real core does not.
class StrictRP2040 extends RP2040 {
  readUint16(address) { return super.readUint16(aligned(address, 2)); }
  readUint32(address) { return super.readUint32(aligned(address, 4)); }
  writeUint16(address, value) { super.writeUint16(aligned(address, 2), value); }
  writeUint32(address, value) { super.writeUint32(aligned(address, 4), value); }
}

// rp2040js has no flash chip behind the ROM's routines, so do their work here and take their time.
// MicroPython has turned interrupts off by then, so a UART keeps only what fits its FIFO.
function carryOutFlashCalls({ core, flash, clock }) {
  const rom = new DataView(bootrom);
  const entries = {};
  for (let row = rom.getUint16(0x14, true); rom.getUint16(row); row += 4) {
    entries[Buffer.from(bootrom, row, 2).toString()] = rom.getUint16(row + 2, true) & ~1;
  }
  const { RE: erase, RP: program } = entries;
  core.blTaken = () => {
    if (core.PC !== erase && core.PC !== program) return;
    const [offset, second, third] = core.registers;
    const erasing = core.PC === erase;
    if (erasing) flash.fill(0xff, offset, offset + second);
    else for (let i = 0; i < third; i++) flash[offset + i] &= chip.readUint8(second + i);
    core.PC = core.LR & ~1;
    clock.tick(erasing ? second * ERASE_NANOS_A_BYTE : third * PROGRAM_NANOS_A_BYTE);
  };
}

// Gives a UART the PL011's interrupts: transmit only after a write, receive at the FIFO's trigger
// level, and a time-out once the wire has been quiet for 32 bits. It asks for DMA while its FIFO has
// a byte. Bytes arrive at the wire's pace, and no line starts sooner than lineNanos after the last.
function connectWire(uart, { clock, dma }) {
  const [DATA, TRIGGER, RECEIVED, TRANSMITTED, TIMED_OUT] = [0, 0x34, 1 << 4, 1 << 5, 1 << 6];
  const [read, write] = [uart.readUint32.bind(uart), uart.writeUint32.bind(uart)];
  const [DMA_CONTROL, LF] = [0x48, 10];
  let [trigger, dmaControl, lineStart] = [2 << 3, 0, 0];
  const level = () => [4, 8, 16, 24, 28][(trigger >> 3) & 7];
  const signal = (raised, cleared = 0) => {
    uart.interruptStatus = (uart.interruptStatus | raised) & ~cleared;
    chip.setInterrupt(uart.irq, !!(uart.interruptStatus & uart.interruptMask));
    if (dmaControl & 1 && !uart.rxFIFO.empty) dma.setDREQ(uart.dreq.rx);
    else dma.clearDREQ(uart.dreq.rx);
  };
  uart.checkInterrupts = () => signal(0);
  uart.onByte = () => signal(TRANSMITTED);
  uart.writeUint32 = (offset, value) => {
    if (offset === TRIGGER) trigger = value;
    else if (offset === DMA_CONTROL) dmaControl = value;
    else write(offset, value);
  };
  uart.readUint32 = (offset) => {
    if (offset === DMA_CONTROL) return dmaControl;
    if (offset !== DATA) return offset === TRIGGER ? trigger : read(offset);
    const byte = uart.rxFIFO.pull();
    signal(0, (uart.rxFIFO.itemCount < level() ? RECEIVED : 0) | (uart.rxFIFO.empty ? TIMED_OUT : 0));
    return byte;
  };
  const quiet = clock.createAlarm(() => uart.rxFIFO.empty || signal(TIMED_OUT));
  wire.nextByte = clock.createAlarm(() => {
    if (!wire.sent || wire.bytes[wire.sent - 1] === LF) lineStart = clock.nanos;
    const byte = wire.bytes[wire.sent++];
    uart.rxFIFO.push(byte);
    signal(uart.rxFIFO.itemCount === level() ? RECEIVED : 0);
    const pause = byte === LF ? lineStart + wire.lineNanos - clock.nanos : 0;
    const hasMore = wire.sent < wire.bytes.length;
    if (hasMore) wire.nextByte.schedule(Math.max(pause, wire.byteNanos));
    if (!hasMore || pause > 4 * wire.byteNanos) quiet.schedule(3.2 * wire.byteNanos);
  });
  if (wire.sent < wire.bytes.length) wire.nextByte.schedule(wire.byteNanos);
}

// rp2040js counts no frames as a device. The number stands still while the computer sleeps.
function countFrames({ usbCtrl, clock }) {
  const [FRAME, STATUS] = [0x48, 0x50];
  const [read, write] = [usbCtrl.readUint32.bind(usbCtrl), usbCtrl.writeUint32.bind(usbCtrl)];
  usbCtrl.writeUint32 = (offset, value) => {
    if (offset === STATUS) usbCtrl.sieStatus &= ~(usbCtrl.rawWriteValue & SUSPENDED);
    write(offset, value);
  };
  usbCtrl.readUint32 = (offset) => (offset === FRAME ? ((asleepSince ?? clock.nanos) / 1e6) & 0x7ff : read(offset));
}

function setAsleep(asleep) {
  asleepSince = asleep ? chip.clock.nanos : undefined;
  chip.usbCtrl.sieStatus |= asleep ? SUSPENDED : RESUME;
  chip.usbCtrl.sieStatusUpdated();
}

function boot(flash, resetReason) {
  chip = new StrictRP2040();
  chip.logger = new ConsoleLogger(LogLevel.Error);
  chip.loadBootrom(new Uint32Array(bootrom));
  chip.flash.set(flash);
  chip.core.PC = FLASH_START;
  chip.onBreak = () => { throw new Error(`breakpoint at 0x${chip.core.PC.toString(16)}`); };
  chip.watchdog = chip.peripherals[0x40058];
  chip.watchdog.reason = resetReason;
  chip.watchdog.onWatchdogTrigger = () => {
    chip.watchdog.alarm.enable = false; // or it fires again at the same instant, for ever
    resetDue = true;
  };
  chip.usbCtrl.writeDelayMicroseconds = USB_PACKET_MICROS;
  usb = new USBCDC(chip.usbCtrl);
  usb.onSerialData = (bytes) => terminal?.write(Buffer.from(bytes));
  carryOutFlashCalls(chip);
  countFrames(chip);
  connectWire(chip.uart[1], chip);
}

function reset() {
  terminal?.destroy(); // as the USB port vanishes
  typed = Buffer.alloc(0);
  nanosBeforeReset += chip.clock.nanos;
  resets++;
  resetDue = false;
  boot(chip.flash, chip.watchdog.reason);
}

// A slice never passes faster than real time, so that a host's time-outs and a watchdog's agree.
function runSlice() {
  const started = performance.now();
  const { core, clock } = chip;
  if (usb.initialized) {
    const room = usb.txFIFO.size - usb.txFIFO.itemCount;
    for (const byte of typed.subarray(0, room)) usb.sendSerialByte(byte);
    typed = typed.subarray(room);
  }
  const end = clock.nanos + SLICE_MILLIS * 1e6;
  while (clock.nanos < end && !resetDue) {
    if (!core.waiting) clock.tick(core.executeInstruction() * CYCLE_NANOS);
    else clock.tick(Math.min(clock.nextAlarm ? clock.nanosToNextAlarm : Infinity, end - clock.nanos));
  }
  if (resetDue) reset();
  const spare = SLICE_MILLIS - (performance.now() - started);
  if (spare > 0) setTimeout(runSlice, spare);
  else setImmediate(runSlice);
}

function answer(line) {
  const { send, baud, period, cut, asleep } = JSON.parse(line);
  if (asleep !== undefined) setAsleep(asleep);
  if (cut) {
    chip.watchdog.reason = 0;
    reset();
  }
  if (send) {
    Object.assign(wire, { bytes: Buffer.from(send, 'base64'), byteNanos: 10e9 / baud, sent: 0 });
    wire.lineNanos = period * 1e9;
    wire.nextByte.schedule(wire.byteNanos);
  }
  const seconds = (nanosBeforeReset + chip.clock.nanos) / 1e9;
  const unsent = wire.bytes.length - wire.sent;
  console.log(JSON.stringify({ port: server.address().port, seconds, unsent, resets }));
}

boot(readFileSync(process.argv[3]), 0);
const server = createServer({ noDelay: true }, (socket) => {
  terminal = socket;
  socket.on('data', (bytes) => (typed = Buffer.concat([typed, bytes])));
  socket.on('error', () => socket.destroy());
}).listen(0, '127.0.0.1', () => {
  createInterface(process.stdin).on('line', answer).on('close', process.exit);
  runSlice();
});
