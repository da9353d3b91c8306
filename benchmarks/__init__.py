"""How fast cfpmine is, and in how little memory: python -m benchmarks --help"""
