import baram_sdk

baram_sdk.install()
