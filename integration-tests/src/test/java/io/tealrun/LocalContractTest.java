package io.tealrun;

class LocalContractTest extends LakehouseContractWithRaces {
  @Override
  TealrunBuilder lakehouse() {
    return Tealrun.builder().workspace(local.resolve("lake")).lakehouse("Sales");
  }
}
