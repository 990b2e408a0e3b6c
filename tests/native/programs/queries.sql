create table t(a integer primary key, b text, c real);
with recursive n(i) as (select 1 union all select i+1 from n where i<150000) insert into t select i, hex(i*7919%100003), i*0.37 from n;
create index tb on t(b);
select count(*), sum(c), max(b) from t where b like '3%';
select substr(b,1,3), count(*), avg(c) from t group by 1 order by 2 desc limit 3;
