/*
 * Tellers move money between accounts while an auditor checks the total. Tellers lock accounts in
 * rising order. After a while the auditor starts from the other end, and the bank deadlocks.
 */
#include "ut_bank.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    ACCOUNTS = 8,
    TELLERS = 3,
    OPENING_CENTS = 10000,
    CAREFUL_ROUNDS = 20
};

static struct {
    pthread_mutex_t lock;
    long long cents;
} accounts[ACCOUNTS];

static void lock_account(int account)
{
    Trc_Bank_lock_Entry(account);
    pthread_mutex_lock(&accounts[account].lock);
    Trc_Bank_lock_Exit(account);
}

static void transfer(int from, int to, int cents)
{
    Trc_Bank_transfer_Entry(from, to, cents);
    lock_account(from < to ? from : to);
    usleep(100); /* paperwork */
    lock_account(from < to ? to : from);
    if (accounts[from].cents < cents) {
        Trc_Bank_transfer_Refused("not enough money");
    } else {
        accounts[from].cents -= cents;
        accounts[to].cents += cents;
        Trc_Bank_transfer_Exit(accounts[from].cents);
    }
    pthread_mutex_unlock(&accounts[from].lock);
    pthread_mutex_unlock(&accounts[to].lock);
}

static void *teller(void *argument)
{
    unsigned *seed = argument;
    char name[16];
    snprintf(name, sizeof name, "teller-%u", *seed);
    pthread_setname_np(pthread_self(), name);
    for (;;) {
        int from = rand_r(seed) % ACCOUNTS;
        int to = (from + 1 + rand_r(seed) % (ACCOUNTS - 1)) % ACCOUNTS;
        transfer(from, to, rand_r(seed) % 5000);
        usleep(200);
    }
    return NULL;
}

static void audit(int round)
{
    Trc_Bank_audit_Entry(round);
    long long total = 0;
    for (int i = 0; i < ACCOUNTS; i++) {
        int account = round < CAREFUL_ROUNDS ? i : ACCOUNTS - 1 - i;
        lock_account(account);
        Trc_Bank_balance(account, accounts[account].cents);
        total += accounts[account].cents;
    }
    for (int i = 0; i < ACCOUNTS; i++)
        pthread_mutex_unlock(&accounts[i].lock);
    Assert_Bank_equal(total, (long long)ACCOUNTS * OPENING_CENTS);
    Trc_Bank_audit_Exit(total);
}

int main(void)
{
    Trc_Bank_open(ACCOUNTS, TELLERS);
    for (int i = 0; i < ACCOUNTS; i++) {
        pthread_mutex_init(&accounts[i].lock, NULL);
        accounts[i].cents = OPENING_CENTS;
    }
    static unsigned seeds[TELLERS];
    for (unsigned i = 0; i < TELLERS; i++) {
        pthread_t thread;
        seeds[i] = i + 1;
        pthread_create(&thread, NULL, teller, &seeds[i]);
    }
    for (int round = 0;; round++) {
        usleep(10000);
        audit(round);
    }
}
